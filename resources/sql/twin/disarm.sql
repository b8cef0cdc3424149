-- No function may lend a superuser's rights to its caller.
update pg_catalog.pg_proc set prosecdef = false
where prosecdef and proowner in (select oid from pg_catalog.pg_roles where rolsuper)
