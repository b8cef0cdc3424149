-- An invoker's view checks its caller even beneath an owner's view. So what opens the accounts is an owner's view
-- right above them, or a materialized view anywhere.
with recursive reader (oid, is_open) as (
    select c.oid, false from pg_class c, sign_in where c.oid = accounts
    union
    select v.oid,
           reader.is_open or v.relkind = 'm'
               or (reader.oid = (select accounts from sign_in) and v.oid not in (select oid from invoker_view))
    from reader
    join pg_depend d on d.refclassid = 'pg_class'::regclass and d.refobjid = reader.oid
    join pg_rewrite w on d.classid = 'pg_rewrite'::regclass and w.oid = d.objid and w.ev_type = '1'
    join pg_class v on v.oid = w.ev_class and v.oid <> reader.oid
)
select name,
       format('%s puts the sign-in accounts within a persona''s reach. Revoke its grants, and keep what others may '
              'see of a user in a table with row security.', name)
from reachable
where oid in (select oid from reader where is_open)
   or (oid = (select accounts from sign_in) and not relrowsecurity)
