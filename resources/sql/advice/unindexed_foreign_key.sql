select r.name,
       format('No index of %s starts with the columns of its foreign key "%s", so deleting a row that it refers to '
              'may scan the table. Create an index on (%s).',
              r.name, k.conname,
              (select string_agg(quote_ident(attname), ', ' order by array_position(k.conkey, attnum))
               from pg_attribute
               where attrelid = r.oid and attnum = any (k.conkey)))
from pg_constraint k
join relation r on r.oid = k.conrelid
where k.contype = 'f'
  and k.conparentid = 0
  and not exists (
      select
      from pg_index i, lateral (select (i.indkey::int2[])[0 : i.indnkeyatts - 1]) key (columns)
      where i.indrelid = r.oid
        and i.indisvalid
        and (key.columns[1 : cardinality(k.conkey)] @> k.conkey or (i.indisunique and key.columns <@ k.conkey))
        -- A lookup of a key implies that it is not null, and nothing else.
        and (i.indpred is null
             or pg_get_expr(i.indpred, r.oid) in (select format('(%I IS NOT NULL)', attname)
                                                  from pg_attribute
                                                  where attrelid = r.oid and attnum = any (k.conkey))))
