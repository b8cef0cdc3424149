-- What this backend has done to each table. It runs under the client's search path, so every name is qualified.
-- $1: also list the tables that it has not touched.
with own_locks as (
    select relation, mode from pg_catalog.pg_locks where pid operator(pg_catalog.=) pg_catalog.pg_backend_pid()
)
select t.oid, t.relname::pg_catalog.text, t.storage, t.inserted, t.updated, t.deleted, t.bytes
from (
    select c.oid, c.relname,
           case when c.relpersistence operator(pg_catalog.<>) 't'::pg_catalog."char" then c.relfilenode end as storage,
           pg_catalog.pg_stat_get_xact_tuples_inserted(c.oid) as inserted,
           pg_catalog.pg_stat_get_xact_tuples_updated(c.oid) as updated,
           pg_catalog.pg_stat_get_xact_tuples_deleted(c.oid) as deleted,
           case when pg_catalog.age(c.xmin) operator(pg_catalog.<=) 0
                 and c.relpersistence operator(pg_catalog.<>) 't'::pg_catalog."char"
                 and c.oid operator(pg_catalog.=) any (array(
                     select relation from own_locks where mode operator(pg_catalog.=) 'AccessExclusiveLock'))
                then pg_catalog.pg_relation_size(c.oid) end as bytes
    from pg_catalog.pg_class c
    where c.oid operator(pg_catalog.>=) '16384'::pg_catalog.oid
      and c.relkind operator(pg_catalog.=) any ('{r,m}'::pg_catalog."char"[])
      and not pg_catalog.pg_is_other_temp_schema(c.relnamespace)
) t
where $1::pg_catalog.bool
   or t.inserted operator(pg_catalog.>) 0 or t.updated operator(pg_catalog.>) 0 or t.deleted operator(pg_catalog.>) 0
union all
-- A name without an OID is a foreign table that the transaction may have written to.
select null, pg_catalog.format('%s.%I', c.relnamespace::pg_catalog.regnamespace, c.relname)::pg_catalog.text,
       null, null, null, null, null
from pg_catalog.pg_foreign_table f
join pg_catalog.pg_class c on c.oid operator(pg_catalog.=) f.ftrelid
where f.ftrelid operator(pg_catalog.=) any (array(
    select relation
    from own_locks
    where mode operator(pg_catalog.<>) all ('{AccessShareLock,RowShareLock,SIReadLock}'::pg_catalog.text[])))
  and exists (select from pg_catalog.pg_foreign_table)
union all
-- A row of NULLs says that the server is not counting.
select null, null, null, null, null, null, null where not pg_catalog.current_setting('track_counts')::pg_catalog.bool
