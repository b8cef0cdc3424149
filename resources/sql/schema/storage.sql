-- The file of each table and sequence. TRUNCATE, a rewrite and a restart all make a new one.
select oid, format('%s.%I', relnamespace::regnamespace, relname), relfilenode
from pg_class
where oid >= 16384 and relkind in ('r', 'm', 'S') and relpersistence <> 't'
