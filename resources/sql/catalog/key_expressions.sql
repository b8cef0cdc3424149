-- Each row is a relation, and either an expression or a function of an operator class that is not written in C.
with keyed (relation, expression, classes) as (
    select indrelid, concat(indexprs, ' ', indpred), indclass::oid[] from pg_index
    union all select partrelid, partexprs::text, partclass::oid[] from pg_partitioned_table
    union all select stxrelid, stxexprs::text, null from pg_statistic_ext
)
select relation, expression, null::oid from keyed where relation between $1 and $2 and expression <> ' '
union all
select k.relation, null, p.oid
from pg_amproc a
join pg_proc p on p.oid = a.amproc and p.prolang not in (select oid from pg_language where lanname in ('internal', 'c'))
join pg_opclass c on c.opcfamily = a.amprocfamily
join keyed k on c.oid = any (k.classes)
where a.oid between $1 and $2
