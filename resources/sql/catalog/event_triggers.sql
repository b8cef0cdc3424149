-- A superuser that the login is, or can become, does not count: what it owns may be an agent's work.
select evtname, evtfoid, array_to_string(evttags, ','),
       (select bool_and(r.rolsuper and not pg_has_role(session_user, r.oid, 'member'))
        from pg_proc p join pg_roles r on r.oid in (evtowner, p.proowner) where p.oid = evtfoid)
from pg_event_trigger
where oid between $1 and $2 and evtenabled <> 'D' and evtevent <> 'login'
