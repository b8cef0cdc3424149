select c.oid, c.relnamespace, c.relname, c.relkind, c.reltype, c.relrowsecurity, w.fdwhandler,
       exists (select from unnest(f.ftoptions) o where o like 'program=%')
from pg_class c
left join pg_foreign_table f on f.ftrelid = c.oid
left join pg_foreign_server s on s.oid = f.ftserver
left join pg_foreign_data_wrapper w on w.oid = s.srvfdw
where c.oid between $1 and $2
