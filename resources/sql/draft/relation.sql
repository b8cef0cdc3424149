-- The relation named $2 in the first of the schemas $1 that has one.
select c.oid, n.nspname, pg_get_userbyid(c.relowner),
       case when c.relkind = 'v' then pg_get_viewdef(c.oid, true) end,
       coalesce((select option_value::boolean from pg_options_to_table(c.reloptions)
                 where option_name = 'security_invoker'), false),
       (select coalesce(json_agg(attname order by attnum), '[]') from pg_attribute
        where attrelid = c.oid and attnum > 0 and not attisdropped)
from json_array_elements_text($1) with ordinality path (schema, position)
join pg_namespace n on n.nspname = path.schema
join pg_class c on c.relnamespace = n.oid and c.relname = $2 and c.relkind in ('r', 'p', 'v', 'm', 'f')
order by path.position
limit 1
