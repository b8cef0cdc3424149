-- Which of the roles $3 can call a function named $1.$2.
select distinct r.rolname
from pg_proc p
join pg_namespace n on n.oid = p.pronamespace
join pg_roles r on r.rolname in (select json_array_elements_text($3))
where n.nspname = $1 and p.proname = $2
  and has_schema_privilege(r.oid, n.oid, 'usage') and has_function_privilege(r.oid, p.oid, 'execute')
