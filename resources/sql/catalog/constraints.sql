select conrelid, contypid, contype, conbin, confrelid, confupdtype, confdeltype
from pg_constraint
where oid between $1 and $2 and contype in ('c', 'f')
order by oid
