-- For each member of extension $1 that can be imitated: its name, if a statement could use it, and a script that makes
-- an object of the same shape, owner and grants. A view or function sets the setting $3 to the extension's name when
-- it is asked for an answer. The functions in the list $2 give none, only a token.
with members as (
    select d.classid, d.objid, o.type, o.identity
    from pg_extension e
    join pg_depend d on (d.refclassid, d.refobjid, d.deptype) = (e.tableoid, e.oid, 'e'),
         pg_identify_object(d.classid, d.objid, 0) o
    where e.extname = $1 and coalesce(o.schema, '') !~ '^pg_'
), asked (mark) as (
    select format('pg_catalog.set_config(%L, %L, false)', $3::text, $1::text)
), attributes as (
    select attrelid,
           string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' order by attnum) as columns,
           string_agg(format('NULL::%s AS %I', format_type(atttypid, atttypmod), attname), ', ' order by attnum) as nulls
    from pg_attribute
    where attnum > 0 and not attisdropped
      and attrelid in (select objid from members union select typrelid from members join pg_type on oid = objid)
    group by attrelid
), shapes (catalog, object, rank, name, owner, acl, definition) as (
    select tableoid, oid, 0, null::text, nspowner, nspacl, format('CREATE SCHEMA %I', nspname)
    from pg_namespace

    union all
    select t.tableoid, t.oid, 1, null, typowner, null,
           case typtype
               when 'd' then format('CREATE DOMAIN %s AS %s', t.oid::regtype, format_type(typbasetype, typtypmod))
               when 'c' then format('CREATE TYPE %s AS (%s)', t.oid::regtype, a.columns)
               else format('CREATE TYPE %s AS ENUM (%s)', t.oid::regtype,
                           (select string_agg(quote_literal(enumlabel), ', ' order by enumsortorder)
                            from pg_enum where enumtypid = t.oid)) end
    from pg_type t
    left join attributes a on a.attrelid = typrelid
    where typtype in ('d', 'e') or typrelid in (select oid from pg_class where relkind = 'c')

    union all
    select c.tableoid, c.oid, 1, n.nspname || '.' || relname, relowner, relacl,
           case relkind
               when 'v' then format('CREATE VIEW %s AS SELECT %s WHERE %s IS NULL', c.oid::regclass, a.nulls, mark)
               else format('CREATE TABLE %1$s (%2$s); ALTER TABLE %1$s %3$s ROW LEVEL SECURITY', c.oid::regclass,
                           a.columns, case when relrowsecurity then 'ENABLE' else 'DISABLE' end) end
    from asked, pg_class c
    join pg_namespace n on n.oid = relnamespace
    join attributes a on a.attrelid = c.oid
    where relkind in ('r', 'v')

    union all
    select p.tableoid, p.oid, 2, f.name, proowner, proacl,
           format('CREATE FUNCTION %I.%I(%s) RETURNS %s LANGUAGE plpgsql %s SET search_path = '''' AS %L', n.nspname,
                  proname, pg_get_function_arguments(p.oid), pg_get_function_result(p.oid),
                  case when prosecdef then 'SECURITY DEFINER' end,
                  format('begin %s return %s; end',
                         case when f.name <> all (string_to_array($2, ' ')) then format('perform %s;', mark) end,
                         case when proretset or prorettype = 'void'::regtype or proargmodes && '{o,b}' then ''
                              when f.name <> all (string_to_array($2, ' ')) then 'null'
                              when prorettype = 'uuid'::regtype then 'gen_random_uuid()'
                              else '1' end))
    from asked, pg_proc p
    join pg_namespace n on n.oid = pronamespace,
         lateral (select n.nspname || '.' || proname) f (name)
    where prokind = 'f' and prorettype <> 'event_trigger'::regtype and p.oid in (select objid from members)
)
select s.name,
       concat_ws(E';\n', s.definition,
                 format('ALTER %s %s OWNER TO %s', m.type, m.identity, s.owner::regrole),
                 case when s.acl is not null then format('REVOKE ALL ON %s FROM public', g.target) end,
                 (select string_agg(format('GRANT %s ON %s TO %s%s', privilege_type, g.target,
                                           case grantee when 0 then 'public' else grantee::regrole::text end,
                                           case when is_grantable then ' WITH GRANT OPTION' end), E';\n')
                  from aclexplode(nullif(s.acl, '{}'))),
                 format(E'ALTER EXTENSION %I ADD %s %s;\n', $1, m.type, m.identity))
from members m
join shapes s on (s.catalog, s.object) = (m.classid, m.objid),
     lateral (select replace(m.type, 'view', 'table') || ' ' || m.identity) g (target)
order by s.rank, s.object
