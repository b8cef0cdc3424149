-- The columns of the relation $1.
select a.attname, format_type(a.atttypid, null),
       case when c.relkind = 'v' then pg_column_is_updatable(c.oid, a.attnum, true) or c.relhastriggers
            else c.relkind <> 'm' and a.attgenerated = '' and a.attidentity <> 'a' end,
       a.atthasdef or a.attidentity <> '',
       a.attidentity <> '' or coalesce(pg_get_expr(d.adbin, d.adrelid) like 'nextval(%', false),
       exists (select from pg_index where indrelid = c.oid and indisprimary and a.attnum = any (indkey)),
       exists (select from pg_index where indrelid = c.oid and indisunique and a.attnum = any (indkey)),
       t.typcategory = 'D' or t.oid = 'tsvector'::regtype or a.attgenerated <> '',
       c.relhassubclass
from pg_class c
join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
join pg_type t on t.oid = a.atttypid
left join pg_attrdef d on (d.adrelid, d.adnum) = (c.oid, a.attnum)
where c.oid = to_regclass($1)
order by a.attnum
