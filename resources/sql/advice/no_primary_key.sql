select name,
       format('%s has no primary key, so nothing tells its rows apart for a lookup or for replication. Add one.', name)
from relation
where relkind in ('r', 'p') and not relispartition and oid not in (select indrelid from pg_index where indisprimary)
