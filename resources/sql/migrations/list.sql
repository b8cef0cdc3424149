-- The name is read through JSON, since an old table has no such column.
select pg_catalog.json_strip_nulls(pg_catalog.json_build_object('version', version, 'name', pg_catalog.to_jsonb(m) -> 'name'))
from supabase_migrations.schema_migrations m
order by version desc
