-- Names in the other queries must mean the catalogs, whatever the session has set or created.
select pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true),
       pg_catalog.set_config('jit', 'off', true),
       pg_catalog.set_config('max_parallel_workers_per_gather', '0', true),
       pg_catalog.set_config('statement_timeout', '60s', true),
       pg_catalog.set_config('lock_timeout', '5s', true)
