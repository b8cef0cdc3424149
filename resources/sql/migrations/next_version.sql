(select greatest(to_char(now() at time zone 'UTC', 'YYYYMMDDHH24MISS')::bigint, max(version::bigint) + 1)::text
         from supabase_migrations.schema_migrations where version ~ '^[0-9]{14}$')
