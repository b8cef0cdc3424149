-- The columns of the relation $1, each with the type to cast a new value to, and whether an update may give it a
-- value that the statement does not state.
select a.attname,
       -- A cast would cut a string that the column refuses.
       format_type(a.atttypid, case when t.typcategory in ('S', 'V') and t.typname <> 'bpchar' then -1 else a.atttypmod end),
       a.attgenerated <> '' or exists (
           select
           from pg_trigger g
           join pg_proc p on p.oid = g.tgfoid
           -- 19: BEFORE UPDATE, FOR EACH ROW.
           where g.tgrelid = a.attrelid and g.tgtype & 19 = 19 and g.tgenabled <> 'D'
             and (strpos(regexp_replace(lower(p.prosrc), '[\s":]', '', 'g'), 'new.' || lower(a.attname) || '=') > 0
                  or a.attname = any (string_to_array(encode(g.tgargs, 'escape'), '\000'))))
from pg_attribute a
join pg_type t on t.oid = a.atttypid
where a.attrelid = $1::oid and a.attnum > 0 and not a.attisdropped
order by a.attnum
