-- The locks that other transactions hold on the relations named in $1, oldest first. A transaction that is at work
-- and under a second old will be gone before anyone has decided.
select format('%I.%I', n.nspname, c.relname), l.mode, l.pid,
       floor(extract(epoch from clock_timestamp() - a.xact_start))::int8
from pg_locks l
join pg_class c on c.oid = l.relation
join pg_namespace n on n.oid = c.relnamespace
left join pg_stat_activity a on a.pid = l.pid
where l.locktype = 'relation' and l.granted and l.pid is distinct from pg_backend_pid()
  and l.database = (select oid from pg_database where datname = current_database())
  and format('%I.%I', n.nspname, c.relname) = any ($1::text[])
  and (a.state = 'active' and a.xact_start > clock_timestamp() - interval '1 second') is not true
order by a.xact_start, l.pid, 1, 2
