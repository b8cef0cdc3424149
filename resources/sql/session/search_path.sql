-- This runs under the client's own search path, so every name is qualified.
select path.name, path.name operator(pg_catalog.=) any (pg_catalog.current_schemas(false))
from pg_catalog.unnest(pg_catalog.current_schemas(true)) with ordinality as path(name, place)
order by path.place
