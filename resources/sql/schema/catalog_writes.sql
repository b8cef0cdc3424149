-- How many rows of the system catalogs this backend has written; no row where the server does not count. Statistics,
-- large objects and the dependencies that those bring are no part of the schema. It runs under the client's search path.
select pg_catalog.sum(pg_catalog.pg_stat_get_xact_tuples_inserted(oid)
                      operator(pg_catalog.+) pg_catalog.pg_stat_get_xact_tuples_updated(oid)
                      operator(pg_catalog.+) pg_catalog.pg_stat_get_xact_tuples_deleted(oid))
from pg_catalog.pg_class
where oid operator(pg_catalog.<) '10000'::pg_catalog.oid
  and relkind operator(pg_catalog.=) 'r'::pg_catalog."char"
  and relname operator(pg_catalog.<>) all (
      '{pg_statistic,pg_statistic_ext_data,pg_largeobject,pg_largeobject_metadata,pg_shdepend}'::pg_catalog.name[])
having pg_catalog.current_setting('track_counts')::pg_catalog.bool
