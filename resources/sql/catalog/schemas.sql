select oid, case when oid = pg_my_temp_schema() then 'pg_temp' else nspname::text end
from pg_namespace
where nspname !~ '^pg_toast' and not pg_is_other_temp_schema(oid)
