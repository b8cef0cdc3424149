-- The type of the column $2 of the relation $1, whether it alone is a key, and the column that it refers to.
select format_type(a.atttypid, null),
       exists (select from pg_index i where i.indrelid = a.attrelid and i.indisunique and i.indnkeyatts = 1
                                        and i.indkey[0] = a.attnum and i.indpred is null),
       parent.nspname, parent.relname, parent.attname
from pg_attribute a
left join lateral (
    select n.nspname, c.relname, f.attname
    from pg_constraint k
    join pg_class c on c.oid = k.confrelid
    join pg_namespace n on n.oid = c.relnamespace
    join pg_attribute f on f.attrelid = c.oid and f.attnum = k.confkey[array_position(k.conkey, a.attnum)]
    where k.conrelid = a.attrelid and k.contype = 'f' and not c.relispartition
    order by cardinality(k.conkey), k.conname
    limit 1) parent on true
where a.attrelid = $1 and a.attname = $2
