-- The named relations and all that their rows rest on: what views read, what foreign keys refer to, and the whole
-- family of a partition.
with recursive edges (source, target) as (
    select conrelid, confrelid from pg_constraint where contype = 'f'
    union all
    select r.ev_class, d.refobjid
    from pg_rewrite r
    join pg_depend d on d.classid = 'pg_rewrite'::regclass and d.objid = r.oid and d.refclassid = 'pg_class'::regclass
    where r.ev_type = '1' and r.oid >= 16384 and d.refobjid >= 16384
    union all
    select e.source, e.target
    from pg_inherits i
    join pg_class c on c.oid = i.inhrelid and c.relispartition
    cross join lateral (values (i.inhrelid, i.inhparent), (i.inhparent, i.inhrelid)) e (source, target)
), reached (oid) as (
    select c.oid
    from unnest($1::text[], $2::text[]) wanted (schema, name)
    join pg_namespace n on n.nspname = wanted.schema::name
    join pg_class c on c.relnamespace = n.oid and c.relname = wanted.name::name
    union
    select e.target from reached r join edges e on e.source = r.oid
)
select c.oid, n.nspname, c.relname, c.relkind, coalesce(pg_partition_root(c.oid)::oid, c.oid),
       case when c.relispartition then coalesce(pg_get_partition_constraintdef(c.oid), 'true') end,
       array(select a.attname
             from pg_depend d
             join pg_attribute a on a.attrelid = d.objid and a.attnum = d.objsubid
             where c.relkind = 'p' and d.classid = 'pg_class'::regclass and d.objid = c.oid and d.refobjid = c.oid
               and d.deptype = 'i'),
       case when c.relkind in ('v', 'm') then array(select distinct target from edges where source = c.oid) end,
       array(select relid::oid from pg_partition_tree(c.oid) where isleaf)
from reached
join pg_class c using (oid)
join pg_namespace n on n.oid = c.relnamespace
where c.relkind in ('r', 'p', 'v', 'm', 'f')
order by n.nspname, c.relname
