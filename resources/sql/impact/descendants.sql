-- The tables $1 and, if $2, all that inherit from them. The second column says whether one holds rows that are not
-- counted under a partitioned table of the list.
with recursive family(oid) as (
    select unnest($1::oid[])
    union
    select i.inhrelid from family f join pg_inherits i on i.inhparent = f.oid where $2::bool
)
select c.oid,
       c.relkind in ('r', 'p', 'm')
           and not (c.relispartition
                    and exists (select from pg_inherits i where i.inhrelid = c.oid and i.inhparent in (table family)))
from family f
join pg_class c on c.oid = f.oid
order by c.oid
