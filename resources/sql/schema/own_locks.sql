-- What this backend has locked in order to change it. These locks outlast an object that is dropped.
select coalesce(classid, 'pg_class'::regclass), coalesce(objid, relation)
from pg_locks
where pid = pg_backend_pid()
  and locktype in ('relation', 'object')
  and (mode not in ('AccessShareLock', 'RowShareLock', 'RowExclusiveLock', 'SIReadLock')
       or mode = 'RowExclusiveLock' and relation < 10000)
union all
-- These two hide who wrote their rows, and keep no lock.
select 'pg_class'::regclass, catalog
from unnest(array['pg_user_mapping', 'pg_subscription']::regclass[]) catalog
where pg_stat_get_xact_tuples_inserted(catalog) + pg_stat_get_xact_tuples_updated(catalog)
      + pg_stat_get_xact_tuples_deleted(catalog) > 0
   or not current_setting('track_counts')::bool
