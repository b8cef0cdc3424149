-- Closes the query: each object, and then its facets. `gist` is what a facet says, without the object's name.
)
select o.catalog::oid, o.object, o.part, f.facet, f.kind, f.name, f.definition, f.ending, f.gist, o.relation,
       n.nspname, o.handle, r.relname,
       case when f.is_initial then (
           select refobjid from pg_depend
           where deptype = 'e' and (classid = o.catalog and objid = o.object
                                    or classid = 'pg_class'::regclass and objid = o.relation)
           union all
           select e.refobjid
           from pg_depend d
           join pg_depend e on (e.classid, e.objid, e.deptype) = (d.refclassid, d.refobjid, 'e')
           where o.relation = 0 and d.classid = o.catalog and d.objid = o.object and d.deptype in ('a', 'i')
           limit 1)
       end
from objects o
left join pg_namespace n on n.oid = o.namespace
left join pg_class r on r.oid = o.relation,
lateral (
    select '', o.kind, o.name, o.definition, o.ending, null, true

    union all
    select 'owner', 'owner', 'of ' || o.kind || ' ' || o.name, format('ALTER %s OWNER TO %s;', o.sql_name, o.owner::regrole),
           null, o.owner::text, true
    where o.owner is not null

    union all
    select 'row security', 'row security', 'on ' || o.name,
           concat_ws(E'\n', case when r.relrowsecurity then format('ALTER %s ENABLE ROW LEVEL SECURITY;', o.sql_name) end,
                     case when r.relforcerowsecurity then format('ALTER %s FORCE ROW LEVEL SECURITY;', o.sql_name) end),
           null, (r.relrowsecurity, r.relforcerowsecurity)::text, true
    where o.kind = 'table' and (r.relrowsecurity or r.relforcerowsecurity)

    union all
    select 'comment', 'comment', 'on ' || o.kind || ' ' || o.name, format('COMMENT ON %s IS %L;', o.sql_name, description),
           null, description, true
    from (select description from pg_description where (objoid, classoid, objsubid) = (o.object, o.catalog, o.part)
          union all
          select description from pg_shdescription where (objoid, classoid) = (o.object, o.catalog)) comments

    union all
    select 'label ' || provider, 'security label', provider || ' on ' || o.name,
           format('SECURITY LABEL FOR %I ON %s IS %L;', provider, o.sql_name, label), null, label, true
    from pg_seclabel
    where (objoid, classoid, objsubid) = (o.object, o.catalog, o.part)

    union all
    select attribute, 'role attribute', attribute || ' of ' || o.name,
           format('ALTER %s %s;', o.sql_name, attribute || value), null, value, true
    from pg_roles,
         lateral (values ('SUPERUSER', '', rolsuper), ('CREATEROLE', '', rolcreaterole), ('CREATEDB', '', rolcreatedb),
                         ('LOGIN', '', rolcanlogin), ('REPLICATION', '', rolreplication), ('BYPASSRLS', '', rolbypassrls),
                         ('NOINHERIT', '', not rolinherit), ('CONNECTION LIMIT', ' ' || rolconnlimit, rolconnlimit >= 0),
                         ('VALID UNTIL', ' ' || quote_literal(rolvaliduntil), rolvaliduntil is not null))
             attributes(attribute, value, is_set)
    where o.kind = 'role' and oid = o.object and is_set

    -- One entry for each grantee. The owner has one only for the privileges that it has given up. Grantors are left out.
    union all
    select 'grant ' || grantee, case when is_given_up then 'revocation' else 'grant' end,
           format('%s %s on %s', case when is_given_up then 'from' else 'to' end, who,
                  case when o.acl_type in ('r', 'c') then o.name else o.kind || ' ' || o.name end),
           string_agg(case when is_given_up then format('REVOKE %s ON %s FROM %s;', privileges, target, who)
                           else format('GRANT %s ON %s TO %s%s;', privileges, target, who,
                                       case when is_grantable then ' WITH GRANT OPTION' end) end,
                      E'\n' order by is_grantable),
           null, string_agg(privileges || is_grantable, ' ' order by is_grantable), bool_and(is_initial)
    from (
        select grantee, is_grantable, is_given_up,
               string_agg(distinct privilege_type, ', ')
                   || case when o.acl_type = 'c' then
                          (select format(' (%I)', attname) from pg_attribute where attrelid = o.object and attnum = o.part)
                      else '' end as privileges,
               bool_and(o.acl is null or exists (
                   select from pg_init_privs i, aclexplode(i.initprivs) x
                   where (i.objoid, i.classoid, i.objsubid) = (o.object, o.catalog, o.part)
                     and (x.grantee, x.privilege_type) = (p.grantee, p.privilege_type))) as is_initial
        from (select grantee, privilege_type, is_grantable, false
              from aclexplode(nullif(coalesce(o.acl, acldefault(o.acl_type::"char", o.owner)), '{}'))
              where grantee is distinct from o.owner
              union all
              select grantee, privilege_type, false, true
              from aclexplode(acldefault(o.acl_type::"char", o.owner))
              where o.acl is not null and grantee = o.owner
                and (grantee, privilege_type) not in (select grantee, privilege_type from aclexplode(nullif(o.acl, '{}')))
        ) p(grantee, privilege_type, is_grantable, is_given_up)
        group by grantee, is_grantable, is_given_up
    ) g,
    lateral (select case grantee when 0 then 'PUBLIC' else grantee::regrole::text end,
                    case when o.acl_type in ('r', 'c') then o.relation::regclass::text else o.sql_name end) t(who, target)
    where o.acl is not null or o.acl_type in ('f', 'd', 'l')
    group by grantee, who, is_given_up
) f(facet, kind, name, definition, ending, gist, is_initial)
where f.definition is not null and coalesce(n.nspname, '') !~ '^pg_(toast_)?temp_'
