-- The indexes on which a new row of the relation $1 can conflict, a row for each key: the index, the constraint that
-- owns it, whether the equality and the grouping of its columns' types decide its conflicts, the column, and that
-- equality.
with indexes as (
    select i.*
    from pg_index i
    join pg_class c on c.oid = i.indexrelid
    where (i.indisunique or i.indisexclusion)
      and (i.indrelid = $1::oid or not c.relispartition and i.indrelid in (select relid from pg_partition_tree($1::oid)))
)
select i.indexrelid,
       (select conname from pg_constraint where conindid = i.indexrelid and contype in ('p', 'u', 'x')),
       coalesce(i.indrelid = $1 and not i.indisexclusion and i.indisvalid and i.indimmediate and i.indpred is null
                and not i.indnullsnotdistinct and class.opcdefault and a.attcollation = i.indcollation[place]
                and not exists (select from pg_collation where oid = a.attcollation and not collisdeterministic),
                false),
       coalesce(a.attname, ''),
       coalesce((select format('operator(%s.%s)', o.oprnamespace::regnamespace, o.oprname)
                 from pg_amop m
                 join pg_operator o on o.oid = m.amopopr
                 -- 3: a B-tree's equality.
                 where m.amopfamily = class.opcfamily and m.amopstrategy = 3
                   and m.amoplefttype = class.opcintype and m.amoprighttype = class.opcintype), '=')
from indexes i
cross join generate_series(0, i.indnkeyatts - 1) place
join pg_opclass class on class.oid = i.indclass[place]
left join pg_attribute a on a.attrelid = i.indrelid and a.attnum = i.indkey[place]
order by i.indexrelid, place
