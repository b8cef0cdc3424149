-- The functions, not written in C, that sort, hash or compare a type without being named.
select member.type, p.oid
from (
    select oid, amproclefttype, amproc::oid from pg_amproc
    union all select a.oid, a.amoplefttype, o.oprcode::oid from pg_amop a join pg_operator o on o.oid = a.amopopr
) member (oid, type, function)
join pg_proc p on p.oid = member.function
join pg_language l on l.oid = p.prolang
where member.oid between $1 and $2 and l.lanname not in ('internal', 'c')
