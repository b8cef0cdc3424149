select version
from supabase_migrations.schema_migrations
where name = $1::text and statements = array[$2::text] and $3::text in ('', version)
order by version
