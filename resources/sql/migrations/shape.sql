-- No row if the table is absent. Otherwise, whether it has the columns that later versions of the CLI added.
select (select pg_catalog.count(*) = 2 from pg_catalog.pg_attribute a
        where a.attrelid = c.oid and a.attname in ('name', 'statements'))
from pg_catalog.pg_class c
join pg_catalog.pg_namespace n on n.oid = c.relnamespace
where n.nspname = 'supabase_migrations' and c.relname = 'schema_migrations'
