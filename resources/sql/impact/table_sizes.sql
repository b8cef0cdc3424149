-- For each of the tables named in $1, with its partitions: its rows, its bytes, and its bytes with indexes.
with recursive family(name, oid) as (
    select format('%I.%I', n.nspname, c.relname), c.oid
    from pg_class c
    join pg_namespace n on n.oid = c.relnamespace
    where format('%I.%I', n.nspname, c.relname) in (select unnest($1::text[]))
    union
    select f.name, i.inhrelid
    from family f
    join pg_inherits i on i.inhparent = f.oid
    join pg_class c on c.oid = i.inhrelid and c.relispartition
),
-- Measuring a file takes a lock, which would wait behind these. For them the statistics stand in.
barred as materialized (
    select relation
    from pg_locks
    where locktype = 'relation' and mode = 'AccessExclusiveLock' and pid is distinct from pg_backend_pid()
      and database = (select oid from pg_database where datname = current_database())
),
parts as (
    select f.name, c.oid, p.oid as part, p.relkind = 'i' as is_index,
           case when p.oid not in (table barred) then pg_relation_size(p.oid)
                when p.reltuples >= 0 or p.relkind = 't' then p.relpages * current_setting('block_size')::int8
           end as bytes
    from family f
    join pg_class c on c.oid = f.oid and c.relkind in ('r', 'm')
    cross join lateral (
        select c.oid
        union all select c.reltoastrelid
        union all select indexrelid from pg_index where indrelid = c.oid) member(oid)
    join pg_class p on p.oid = member.oid
),
tables as (
    select p.name, bool_and(p.bytes is not null) as is_known,
           sum(p.bytes) filter (where not p.is_index) as table_bytes, sum(p.bytes) as total_bytes,
           -- As the planner does: the rows per page when it was last analysed, times its pages now.
           case when sum(p.bytes) filter (where p.part = c.oid) = 0 and c.oid not in (table barred) then 0
                when c.reltuples > 0 and c.relpages > 0
                    then c.reltuples::float8 / c.relpages * sum(p.bytes) filter (where p.part = c.oid)
                         / current_setting('block_size')::int8
                when c.reltuples >= 0 or pg_stat_get_live_tuples(c.oid) > 0 then pg_stat_get_live_tuples(c.oid)
           end as row_count
    from parts p
    join pg_class c on c.oid = p.oid
    group by p.name, c.oid, c.reltuples, c.relpages
)
select name,
       case when bool_and(row_count is not null) then sum(row_count)::int8 end,
       case when bool_and(is_known) then sum(table_bytes)::int8 end,
       case when bool_and(is_known) then sum(total_bytes)::int8 end
from tables
group by name
