-- Each column, with the type that lies below its domains and its array.
select a.attrelid, a.attname, not a.attnotnull, a.attgenerated <> '', pg_get_expr(d.adbin, d.adrelid),
       coalesce(pg_get_serial_sequence(a.attrelid::regclass::text, a.attname),
                (select min(s.oid::regclass::text)
                 from pg_depend p
                 join pg_class s on s.oid = p.refobjid and s.relkind = 'S'
                 where p.classid = 'pg_attrdef'::regclass and p.objid = d.oid and p.refclassid = 'pg_class'::regclass)),
       format_type(a.atttypid, a.atttypmod), base.typname, base.typcategory, base.is_array, greatest(base.modifier, 0),
       array(select enumlabel from pg_enum where enumtypid = base.oid order by enumsortorder),
       (select t.typcategory from pg_range r join pg_type t on t.oid = r.rngsubtype
        where base.typcategory = 'R' and base.oid in (r.rngtypid, r.rngmultitypid)),
       base.typtype = 'm',
       (select count(*) from pg_attribute where attrelid = base.typrelid and attnum > 0 and not attisdropped),
       array(select pg_get_expr(conbin, 0) from pg_constraint
             where contypid = any (base.path) and contype = 'c' order by conname)
from pg_attribute a
left join pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum
cross join lateral (
    with recursive layers (oid, is_array, modifier, path) as (
        select a.atttypid, false, a.atttypmod, array[a.atttypid]
        union all
        select below.oid, l.is_array or t.typtype <> 'd', greatest(l.modifier, t.typtypmod), l.path || below.oid
        from layers l
        cross join lateral (select * from pg_type where oid = l.oid offset 0) t
        cross join lateral (select case t.typtype when 'd' then t.typbasetype else t.typelem end) below (oid)
        where t.typtype = 'd' or t.typcategory = 'A'
    )
    select l.*, t.typname, t.typcategory, t.typtype, t.typrelid
    from (select * from layers order by cardinality(path) desc limit 1) l
    join pg_type t using (oid)
) base
where a.attrelid = any ($1::oid[]) and a.attnum > 0 and not a.attisdropped
order by a.attrelid, a.attnum
