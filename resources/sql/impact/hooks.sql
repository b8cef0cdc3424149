-- The code that runs when the relation $1 or one of its children is written to: the events that set it off (as in
-- pg_trigger.tgtype), whether it can change or skip the row, its name, and a query that calls it (NULL for a rule).
-- The planner expects a recursion to give thousands of rows. Arrays keep it from scanning whole catalogs for that.
with recursive family(oid) as (
    select $1::oid
    union
    select i.inhrelid from family f join pg_inherits i on i.inhparent = f.oid
),
types(oid) as (
    select atttypid from pg_attribute where attrelid = any (array(table family)) and attnum > 0
    union
    select next from types, unnest((select array[typbasetype, typelem] from pg_type where oid = types.oid)) next
    where next <> 0
),
expressions(catalog, oid, events) as (
    select tableoid, oid, 4 | 16 from pg_attrdef where adrelid = any (array(table family))
    union all
    select tableoid, oid, 4 | 16 from pg_constraint
    where conrelid = any (array(table family)) or contypid = any (array(table types))
    union all
    select tableoid, indexrelid, 4 | 16 from (select 'pg_class'::regclass::oid as tableoid, * from pg_index) i
    where indrelid = any (array(table family))
    union all
    select tableoid, oid, 4 | 8 | 16 from pg_policy where polrelid = $1 and row_security_active(polrelid)
    union all
    select tableoid, oid, tgtype from pg_trigger
    where tgrelid = any (array(table family)) and tgenabled <> 'D' and not tgisinternal
),
calls(events, intercepts, name, function) as (
    -- 1: FOR EACH ROW. 2: BEFORE. 64: INSTEAD OF.
    select tgtype::int, tgtype & 1 = 1 and tgtype & (2 | 64) <> 0, format('the trigger %I', tgname), tgfoid
    from pg_trigger
    where tgrelid = any (array(table family)) and tgenabled <> 'D' and not tgisinternal
    union
    select e.events, false, format('the function %s', function::regproc), function
    from expressions e,
         unnest(array(select refobjid from pg_depend
                      where classid = e.catalog and objid = e.oid and refclassid = 'pg_proc'::regclass)) function
)
select c.events, c.intercepts, c.name,
       (select format('select %s.%I(%s)', p.pronamespace::regnamespace, p.proname,
                      (select string_agg('null::' || type::regtype, ', ') from unnest(p.proargtypes) type))
        from pg_proc p where p.oid = c.function)
from calls c
union all
select case ev_type when '3' then 4 when '4' then 8 else 16 end, true, format('the rule %I', rulename), null
from pg_rewrite
where ev_class = $1 and ev_type <> '1' and ev_enabled <> 'D'
order by 3 desc
