-- The policies of the relation $1 that apply to the role $2. No row where row security does not bind the role, and
-- one row of NULLs where it does and no policy applies.
select p.polcmd, p.polpermissive, pg_get_expr(p.polqual, c.oid, true), pg_get_expr(p.polwithcheck, c.oid, true)
from pg_class c
join pg_roles r on r.rolname = $2
left join pg_policy p on p.polrelid = c.oid
    and exists (select from unnest(p.polroles) named
                where case named when 0 then true else pg_has_role(r.oid, named, 'usage') end)
where c.oid = $1 and c.relrowsecurity and not r.rolsuper and not r.rolbypassrls
  and (c.relforcerowsecurity or not pg_has_role(r.oid, c.relowner, 'usage'))
order by p.polname
