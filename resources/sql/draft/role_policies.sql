-- Every expression of the policies that apply to the role $1.
select n.nspname, c.relname, pg_get_expr(e.tree, c.oid, true)
from pg_policy p
join pg_class c on c.oid = p.polrelid
join pg_namespace n on n.oid = c.relnamespace
cross join lateral (values (p.polqual), (p.polwithcheck)) e (tree)
where e.tree is not null
  and exists (select from unnest(p.polroles) named
              where case named when 0 then true else pg_has_role($1::name, named, 'usage') end)
order by 1, 2, 3
