-- The relations of users, or with $1 only those that this backend has locked, with a row for each of its locks.
-- What it has locked and dropped has no name.
with held as (
    select relation, mode from pg_locks where locktype = 'relation' and pid = pg_backend_pid()
),
chosen(oid) as (
    select relation from held
    union
    select oid from pg_class where not $1::bool
)
select x.oid, h.mode,
       case when c.oid is not null then format('%I.%I', n.nspname, c.relname) end,
       c.relkind, c.relfilenode, c.relpersistence = 't',
       pg_stat_get_xact_numscans(x.oid),
       case when c.relkind in ('i', 'I') then (select indrelid from pg_index where indexrelid = c.oid)
            when c.relispartition then (select inhparent from pg_inherits where inhrelid = c.oid)
       end
from chosen x
left join held h on h.relation = x.oid
left join pg_class c on c.oid = x.oid
left join pg_namespace n on n.oid = c.relnamespace
where c.oid is null or (n.nspname not in ('pg_catalog', 'information_schema') and n.nspname !~ '^pg_toast')
