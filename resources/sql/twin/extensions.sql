-- Each extension with its owner, once for the name of each of its members.
select distinct e.extname, pg_get_userbyid(e.extowner), coalesce(p.proname, t.typname, c.relname, a.amname, o.opcname)
from pg_extension e
left join pg_depend d on d.refclassid = e.tableoid and d.refobjid = e.oid and d.deptype = 'e'
left join pg_proc p on (p.tableoid, p.oid) = (d.classid, d.objid)
left join pg_type t on (t.tableoid, t.oid) = (d.classid, d.objid)
left join pg_class c on (c.tableoid, c.oid) = (d.classid, d.objid)
left join pg_am a on (a.tableoid, a.oid) = (d.classid, d.objid)
left join pg_opclass o on (o.tableoid, o.oid) = (d.classid, d.objid)
