select conrelid, contypid, contype, conbin, conname, conkey, confrelid, confkey, confupdtype, confdeltype,
       conparentid <> 0
from pg_constraint
where oid between $1 and $2 and contype in ('c', 'f', 'p')
order by oid
