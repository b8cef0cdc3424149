-- The relations that go when these objects are dropped. $1, $2, $3: their catalogs, ids and column numbers.
-- $4: CASCADE.
with recursive doomed(catalog, oid, part) as (
    select * from unnest($1::regclass[]::oid[], $2::oid[], $3::int[])
    union
    select next.*
    from doomed o, lateral (
        select d.classid, d.objid, d.objsubid
        from pg_depend d
        where d.refclassid = o.catalog and d.refobjid = o.oid and o.part in (0, d.refobjsubid)
          and ($4::bool or d.deptype <> 'n')
        union all
        -- An inner part takes its owner along: a view's rule the view, a partition key's column the table.
        select d.refclassid, d.refobjid, d.refobjsubid
        from pg_depend d
        where d.classid = o.catalog and d.objid = o.oid and d.objsubid = o.part and d.deptype in ('i', 'e')
    ) next
),
whole as (
    select oid from doomed where catalog = 'pg_class'::regclass and part = 0
)
select c.oid, null, a.attname
from doomed o
join pg_class c on o.catalog = 'pg_class'::regclass and c.oid = o.oid and c.relkind in ('r', 'p', 'm')
left join pg_attribute a on a.attrelid = c.oid and a.attnum = o.part and o.part > 0
where (o.part = 0 or c.oid not in (table whole))
  and not exists (select from pg_inherits i where i.inhrelid = c.oid and c.relispartition and i.inhparent in (table whole))
order by c.oid <> all ($2), c.oid, o.part
