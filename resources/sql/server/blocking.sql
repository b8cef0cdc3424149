-- Whether process $1 has kept others waiting for more than $2 milliseconds, and whether for an advisory lock.
-- The gate's own connections, named $3, do not count.
select count(*) > 0, coalesce(bool_or(l.locktype = 'advisory'), false)
from pg_locks l
left join pg_stat_activity a using (pid)
where not l.granted
  and l.waitstart < clock_timestamp() - $2::integer * interval '1 millisecond'
  and a.application_name is distinct from $3
  and $1::integer = any (pg_blocking_pids(l.pid))
