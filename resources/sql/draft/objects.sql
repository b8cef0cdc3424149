-- What a rules file should speak of: relations, and the functions that run with their owner's rights.
select distinct o.is_function, n.nspname, o.name, o.is_partition
from (select false, tableoid, oid, relnamespace, relname, relispartition
      from pg_class
      where relkind in ('r', 'p', 'v', 'm', 'f')
      union all
      select true, tableoid, oid, pronamespace, proname, false
      from pg_proc
      where prosecdef and prorettype not in ('trigger'::regtype, 'event_trigger'::regtype)
     ) o (is_function, catalog, id, namespace, name, is_partition)
join pg_namespace n on n.oid = o.namespace
where n.nspname !~ '^pg_' and n.nspname <> 'information_schema'
  and not exists (select from pg_depend d where (d.classid, d.objid, d.deptype) = (o.catalog, o.id, 'e'))
order by 1, 2, 3
