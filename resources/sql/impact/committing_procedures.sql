-- The definitions of the PL/pgSQL procedures that may end a transaction.
select pg_get_functiondef(p.oid)
from pg_proc p
join pg_language l on l.oid = p.prolang
where p.prokind = 'p' and l.lanname = 'plpgsql' and p.prosrc ~* '\m(commit|rollback)\M'
