-- For each role of the JSON array $2, what it holds on the relation $1: the operation, the column's place (NULL for a
-- delete), and whether row security may let any row through.
select r.rolname, p.operation, a.place,
       not c.relrowsecurity or r.rolbypassrls or (pg_has_role(r.oid, c.relowner, 'usage') and not c.relforcerowsecurity)
       or exists (select from pg_policy, unnest(polroles) named
                  where polrelid = c.oid and polpermissive and polcmd::text in ('*', p.command)
                    and case named when 0 then true else pg_has_role(r.oid, named, 'usage') end)
from pg_class c
join pg_roles r on r.rolname in (select json_array_elements_text($2::json))
cross join (values (0, 'select', 'r'), (1, 'insert', 'a'), (2, 'update', 'w'), (3, 'delete', 'd')) p(operation, privilege, command)
left join lateral (
    select attnum, row_number() over (order by attnum) - 1
    from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped) a(attnum, place) on p.privilege <> 'delete'
where c.oid = to_regclass($1) and has_schema_privilege(r.oid, c.relnamespace, 'usage')
  and (c.relkind <> 'm' or p.privilege = 'select')
  and case p.privilege when 'delete' then has_table_privilege(r.oid, c.oid, 'delete')
           else has_column_privilege(r.oid, c.oid, a.attnum, p.privilege) end
