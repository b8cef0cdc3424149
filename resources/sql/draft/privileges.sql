-- The operations that the role $2 is granted on the relation $1, each with its columns unless it has them all.
select o.name, has_schema_privilege(r.oid, c.relnamespace, 'usage'), case when not granted.is_whole then granted.columns end
from pg_class c
join pg_roles r on r.rolname = $2
cross join (values ('select', 0), ('insert', 8), ('update', 4), ('delete', 16)) o (name, event)
cross join lateral (
    select coalesce(bool_and(a.is_granted), has_table_privilege(r.oid, c.oid, o.name)) as is_whole,
           json_agg(a.attname order by a.attnum) filter (where a.is_granted) as columns
    from (select attname, attnum,
                 case o.name when 'delete' then has_table_privilege(r.oid, c.oid, o.name)
                             else has_column_privilege(r.oid, c.oid, attnum, o.name) end as is_granted
          from pg_attribute
          where attrelid = c.oid and attnum > 0 and not attisdropped) a) granted
where c.oid = $1
  and (granted.is_whole or granted.columns is not null)
  -- Asking whether a foreign table can be written would call its wrapper.
  and case c.relkind when 'v' then pg_relation_is_updatable(c.oid, true) & o.event = o.event
                     when 'm' then o.name = 'select'
                     else true end
