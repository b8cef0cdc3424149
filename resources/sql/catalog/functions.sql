select p.oid, p.pronamespace, p.proname, p.prokind, p.provolatile, l.lanname, p.prosrc,
       case when p.oid >= 16384 then p.prosqlbody end, p.proargtypes, concat(p.prorettype, ' ', p.proallargtypes),
       p.pronargdefaults, p.proargdefaults, p.provariadic <> 0, p.prosecdef,
       e.extname,
       array[a.aggtransfn, a.aggfinalfn, a.aggcombinefn, a.aggserialfn, a.aggdeserialfn, a.aggmtransfn,
             a.aggminvtransfn, a.aggmfinalfn, o.oprcode]::oid[]
from pg_proc p
join pg_language l on l.oid = p.prolang
left join pg_depend d on d.classid = 'pg_proc'::regclass and d.objid = p.oid and d.deptype = 'e'
left join pg_extension e on e.oid = d.refobjid
left join pg_aggregate a on a.aggfnoid = p.oid
left join pg_operator o on o.oid = a.aggsortop
where p.oid between $1 and $2
