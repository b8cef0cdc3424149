-- The names of each table in $1 and of its ancestors, nearest first.
with recursive lineage(start, oid, depth) as (
    select start, start, 0 from unnest($1::oid[]) start
    union all
    select l.start, i.inhparent, l.depth + 1 from lineage l join pg_inherits i on i.inhrelid = l.oid
)
select l.start, format('%I.%I', case when n.oid = pg_my_temp_schema() then 'pg_temp' else n.nspname end, c.relname)
from lineage l
join pg_class c on c.oid = l.oid
join pg_namespace n on n.oid = c.relnamespace
order by l.start, l.depth
