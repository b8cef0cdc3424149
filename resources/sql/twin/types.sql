select oid, format_type(oid, -1) from pg_type where typtype <> 'p' and typname <> 'unknown'
