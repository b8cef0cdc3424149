-- Each role's name, the attributes that the twin keeps, and those that it withholds. The gate's own login comes first.
select rolname,
       concat_ws(' ', case when rolcanlogin then 'LOGIN' end, case when not rolinherit then 'NOINHERIT' end,
                 case when rolbypassrls or rolsuper then 'BYPASSRLS' end, 'CONNECTION LIMIT ' || rolconnlimit,
                 'VALID UNTIL ' || quote_literal(rolvaliduntil)),
       case when rolsuper then 'SUPERUSER' end, case when rolcreaterole then 'CREATEROLE' end,
       case when rolcreatedb then 'CREATEDB' end, case when rolreplication then 'REPLICATION' end
from pg_roles
where rolname !~ '^pg_'
order by rolname <> session_user, oid
