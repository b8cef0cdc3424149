-- With no search path, PostgreSQL writes every name in an expression with its schema.
select pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true),
       pg_catalog.set_config('standard_conforming_strings', 'on', true),
       pg_catalog.set_config('quote_all_identifiers', 'off', true),
       pg_catalog.set_config('lock_timeout', '5s', true),
       pg_catalog.set_config('jit', 'off', true)
