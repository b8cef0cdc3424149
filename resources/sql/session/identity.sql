select current_user, pg_catalog.current_database(), pg_catalog.pg_backend_pid(),
       exists (select from pg_catalog.pg_locks l
               where l.locktype operator(pg_catalog.=) 'advisory'
                 and l.pid operator(pg_catalog.=) pg_catalog.pg_backend_pid())
