-- Whether any function named $1, in any schema, returns a set, is the user's own, or is built in.
select bool_or(proretset), bool_or(pronamespace <> 'pg_catalog'::regnamespace),
       bool_or(pronamespace = 'pg_catalog'::regnamespace)
from pg_proc
where proname = $1
