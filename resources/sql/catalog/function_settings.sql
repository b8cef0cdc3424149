select p.oid, lower(split_part(s, '=', 1)), substr(s, strpos(s, '=') + 1)
from pg_proc p, unnest(p.proconfig) s
where p.oid between $1 and $2
