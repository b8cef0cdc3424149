-- The SQL that hangs on the relations of the JSON array $1, each with its relation's place in that array.
select w.place - 1, k.kind, k.name, k.text, k.command, k.is_permissive, k.roles
from json_array_elements_text($1::json) with ordinality w(name, place),
lateral (
    select 'policy', polname::text, pg_get_expr(expression, polrelid), polcmd::text, polpermissive,
           (select json_agg(r.rolname) from pg_roles r
            where exists (select from unnest(polroles) named
                          where case named when 0 then true else pg_has_role(r.oid, named, 'usage') end))
    from pg_policy, lateral (values (polqual), (polwithcheck)) e(expression)
    where polrelid = to_regclass(w.name) and expression is not null
    union all
    select case rulename when '_RETURN' then 'view' else 'rule' end, rulename::text,
           case rulename when '_RETURN' then pg_get_viewdef(ev_class) else pg_get_ruledef(oid) end, null, null, null
    from pg_rewrite where ev_class = to_regclass(w.name)
    union all
    select 'trigger', tgname::text, pg_get_triggerdef(oid), null, null, null
    from pg_trigger where tgrelid = to_regclass(w.name) and not tgisinternal and tgenabled in ('O', 'A')
    union all
    select 'column', attname::text, '', null, null, null from pg_attribute
    where attrelid = to_regclass(w.name) and attnum > 0 and not attisdropped
) k(kind, name, text, command, is_permissive, roles)
order by 1, 2, k.name collate "C", k.text collate "C"
