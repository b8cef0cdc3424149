select pg_catalog.set_config('lock_timeout', {0}, false)
where pg_catalog.current_setting('lock_timeout') operator(pg_catalog.<>) {0}
