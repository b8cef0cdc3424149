-- What a review must know of the relation $1, as the current role finds it.
with recursive family(oid) as (
    select $1::oid
    union
    select i.inhrelid from family f join pg_inherits i on i.inhparent = f.oid
),
ancestors(oid) as (
    select $1::oid
    union
    select i.inhparent from ancestors a join pg_inherits i on i.inhrelid = a.oid
)
select format('%I.%I', case when n.oid = pg_my_temp_schema() then 'pg_temp' else n.nspname end, c.relname),
       c.relkind,
       (select min(a.oid) from ancestors a where not exists (select from pg_inherits i where i.inhrelid = a.oid)),
       (select sum(case when m.reltuples > 0 then m.reltuples::float8 else pg_stat_get_live_tuples(m.oid) end)::int8
        from pg_class m
        where m.oid = any (array(table family)) and m.relkind in ('r', 'm')
          and (m.reltuples >= 0 or pg_stat_get_live_tuples(m.oid) > 0)),
       row_security_active(c.oid) or exists (
           -- A view reads its tables under its owner's row security.
           select
           from pg_rewrite w
           join pg_depend d on d.classid = 'pg_rewrite'::regclass and d.objid = w.oid
           join pg_class t on d.refclassid = 'pg_class'::regclass and t.oid = d.refobjid
           join pg_roles owner on owner.oid = c.relowner
           where c.relkind = 'v' and w.ev_class = c.oid and t.relrowsecurity
             and not (owner.rolsuper or owner.rolbypassrls)
             and (t.relforcerowsecurity or not pg_has_role(owner.oid, t.relowner, 'usage'))),
       has_table_privilege(c.oid, 'select') and has_schema_privilege(n.oid, 'usage'),
       c.relispopulated,
       exists (select from family f where f.oid <> c.oid),
       n.nspname = 'pg_catalog',
       exists (select from pg_class m where m.oid = any (array(table family)) and m.relkind = 'f')
from pg_class c
join pg_namespace n on n.oid = c.relnamespace
where c.oid = $1
