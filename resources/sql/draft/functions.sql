-- The functions named $2 in the schemas $1, apart from PostgreSQL's own.
select n.nspname, l.lanname, coalesce(pg_get_function_sqlbody(p.oid), p.prosrc),
       case when p.prosecdef then pg_get_userbyid(p.proowner) end,
       (select option_value from pg_options_to_table(p.proconfig) where option_name = 'search_path'),
       format_type(p.prorettype, null), p.proretset, p.proisstrict,
       p.prokind = 'f' and p.provariadic = 0
           and not exists (select from pg_type t where t.oid = p.prorettype and t.typtype in ('c', 'p'))
           and not exists (select from pg_type t where t.oid = any (p.proargtypes) and t.typtype = 'p')
           and not exists (select from pg_options_to_table(p.proconfig) where option_name <> 'search_path'),
       (select coalesce(json_agg(coalesce(a.name, '') order by a.position), '[]')
        from unnest(coalesce(p.proallargtypes, p.proargtypes::oid[]), p.proargnames, p.proargmodes)
            with ordinality a (type, name, mode, position)
        where coalesce(a.mode, 'i') not in ('o', 't')),
       (select coalesce(json_agg(format_type(a.type, null) order by a.position), '[]')
        from unnest(p.proargtypes::oid[]) with ordinality a (type, position))
from json_array_elements_text($1) path (schema)
join pg_namespace n on n.nspname = path.schema and n.nspname <> 'pg_catalog'
join pg_proc p on p.pronamespace = n.oid and p.proname = $2
join pg_language l on l.oid = p.prolang
order by p.oid
