-- The foreign keys that refer to the relation $1 or to one of its children, with a row for each pair of columns.
with recursive family(oid) as (
    select $1::oid
    union
    select i.inhrelid from family f join pg_inherits i on i.inhparent = f.oid
)
select k.oid, quote_ident(k.conname), k.conrelid, k.confrelid, k.confdeltype, k.confupdtype,
       -- Subqueries are planned much faster than joins.
       (select attname from pg_attribute where attrelid = k.conrelid and attnum = pair.referring),
       (select attname from pg_attribute where attrelid = k.confrelid and attnum = pair.referred),
       (select format('operator(%s.%s)', oprnamespace::regnamespace, oprname) from pg_operator where oid = pair.equality),
       k.confdelsetcols is null or pair.referring = any (k.confdelsetcols),
       (select attnotnull from pg_attribute where attrelid = k.conrelid and attnum = pair.referring)
from pg_constraint k
cross join unnest(k.conkey, k.confkey, k.conpfeqop) with ordinality pair(referring, referred, equality, position)
where k.contype = 'f' and k.confrelid = any (array(table family))
  -- Each partition has a copy of its parent's keys.
  and not exists (select from pg_constraint p where p.oid = k.conparentid and p.confrelid in (table family))
  -- A key does nothing without its triggers.
  and exists (
      select
      from pg_trigger g
      where g.tgconstraint = k.oid and g.tgrelid = k.confrelid
        and g.tgenabled in ('A', case current_setting('session_replication_role') when 'replica' then 'R' else 'O' end))
order by k.oid, pair.position
