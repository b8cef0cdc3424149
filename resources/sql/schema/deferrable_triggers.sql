-- Whether anyone's code can be put off until a commit. It runs under the client's search path.
select from pg_catalog.pg_trigger where tgdeferrable and not tgisinternal limit 1
