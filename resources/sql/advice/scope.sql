-- What every advisor may select from. $1 is a JSON array of the personas' roles.
persona as materialized (
    select p.rolname, array(select r.oid from pg_roles r where pg_has_role(p.oid, r.oid, 'usage')) || 0::oid as roles
    from pg_roles p
    where $1::jsonb ? p.rolname
    union all
    select 'public', '{0}'
),
own_schema as not materialized (
    select oid, nspname from pg_namespace where nspname !~ '^pg_' and nspname <> 'information_schema'
),
relation as not materialized (
    select c.oid, c.relkind, c.relnamespace, c.relrowsecurity, c.relispartition, c.reloptions,
           n.nspname || '.' || c.relname as name
    from pg_class c
    join own_schema n on n.oid = c.relnamespace
    where c.relkind in ('r', 'p', 'v', 'm', 'f')
      and c.oid not in (select objid from pg_depend where classid = 'pg_class'::regclass and deptype = 'e')
),
reachable as not materialized (
    select *
    from relation r
    where (select bool_or(has_schema_privilege(p.rolname, r.relnamespace, 'usage')
                          and (has_any_column_privilege(p.rolname, r.oid, 'select, insert, update')
                               or has_table_privilege(p.rolname, r.oid, 'delete')))
           from persona p)
),
invoker_view as not materialized (
    select r.oid
    from pg_class r, pg_options_to_table(r.reloptions) o
    where r.relkind = 'v' and case when o.option_name = 'security_invoker' then o.option_value::boolean end
),
routine as not materialized (
    select f.*, n.nspname || '.' || f.proname as name,
           -- Not regprocedure, whose spelling follows the search path.
           format('%s.%s(%s)', n.nspname, f.proname,
                  (select string_agg(regexp_replace(format_type(a.type, null), '^.*\.', ''), ', ' order by a.place)
                   from unnest(f.proargtypes) with ordinality a (type, place))) as signature
    from pg_proc f
    join own_schema n on n.oid = f.pronamespace
    where f.prokind in ('f', 'p')
      and f.oid not in (select objid from pg_depend where classid = 'pg_proc'::regclass and deptype = 'e')
),
policy as not materialized (
    select p.*, r.name as relation, r.relrowsecurity from pg_policy p join relation r on r.oid = p.polrelid
),
-- One row for each role and command to which a policy applies.
applied_policy as not materialized (
    select p.*, persona.rolname, c.command
    from policy p
    join (values ('r', 'SELECT'), ('a', 'INSERT'), ('w', 'UPDATE'), ('d', 'DELETE')) c (code, command)
        on p.polcmd::text in (c.code, '*')
    join persona on p.polroles && persona.roles
)
