-- What the role $1 owns in this database. Without a name: the session's user if $2, or else the current one.
select d.classid::regclass, d.objid, d.objsubid
from pg_shdepend d
join pg_database b on b.oid = d.dbid
join pg_roles r on r.oid = d.refobjid
where b.datname = current_database() and d.deptype = 'o'
  and r.rolname = coalesce($1::name, case when $2::bool then session_user else current_user end)
