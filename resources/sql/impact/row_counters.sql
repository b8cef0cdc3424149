-- What this backend has done to each table. It runs under the client's search path, so every name is qualified.
-- $1: also list the tables that it has not touched.
select t.oid, t.relname, t.storage, t.inserted, t.updated, t.deleted
from (
    select c.oid, c.relname,
           case when c.relpersistence operator(pg_catalog.<>) 't'::pg_catalog."char" then c.relfilenode end as storage,
           pg_catalog.pg_stat_get_xact_tuples_inserted(c.oid) as inserted,
           pg_catalog.pg_stat_get_xact_tuples_updated(c.oid) as updated,
           pg_catalog.pg_stat_get_xact_tuples_deleted(c.oid) as deleted
    from pg_catalog.pg_class c
    where c.oid operator(pg_catalog.>=) '16384'::pg_catalog.oid
      and c.relkind operator(pg_catalog.=) any ('{r,m}'::pg_catalog."char"[])
      and not pg_catalog.pg_is_other_temp_schema(c.relnamespace)
) t
where $1::pg_catalog.bool
   or t.inserted operator(pg_catalog.>) 0 or t.updated operator(pg_catalog.>) 0 or t.deleted operator(pg_catalog.>) 0
union all
-- A row of NULLs says that the server is not counting.
select null, null, null, null, null, null where not pg_catalog.current_setting('track_counts')::pg_catalog.bool
