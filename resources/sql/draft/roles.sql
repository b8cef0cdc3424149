-- The roles that row security binds and that this database names: in a grant, in a policy, or as the owner of a table
-- that forces row security.
select r.rolname
from pg_roles r
where not r.rolsuper and not r.rolbypassrls and r.rolname !~ '^pg_'
  and r.oid in (select g.grantee from pg_class c, aclexplode(c.relacl) g
                where c.relkind in ('r', 'p', 'v', 'm', 'f') and g.grantee <> c.relowner
                union all
                select g.grantee from pg_attribute a, aclexplode(a.attacl) g where a.attacl is not null
                union all
                select g.grantee from pg_default_acl d, aclexplode(d.defaclacl) g
                where d.defaclobjtype = 'r' and g.grantee <> d.defaclrole
                union all
                select unnest(polroles) from pg_policy
                union all
                select relowner from pg_class where relforcerowsecurity)
order by 1
