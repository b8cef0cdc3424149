-- The roles of the JSON array $2 that may execute the routine $1, whether they can name it too, and its argument types.
select r.rolname, has_schema_privilege(r.oid, p.pronamespace, 'usage'),
       to_json(array(select format_type(type, null) from unnest(p.proargtypes) type))
from pg_proc p
join pg_roles r on r.rolname in (select json_array_elements_text($2::json))
where p.oid = to_regprocedure($1) and has_function_privilege(r.oid, p.oid, 'execute')
