select from pg_catalog.pg_shdepend d
join pg_catalog.pg_roles r on r.oid = d.refobjid
join pg_catalog.pg_database here on here.datname = pg_catalog.current_database()
where r.rolname = $1 and (d.dbid = here.oid or (d.classid, d.objid) = (here.tableoid, here.oid))
limit 1
