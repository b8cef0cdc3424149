insert into supabase_migrations.schema_migrations (statements, name, version)
values (array[{query}], {name}, {version});
