-- What hangs on a relation or a domain.
union all
select w.catalog, w.object, w.part, p.kind, format('%s on %s', p.label, h.name), p.definition, null, p.relation,
       coalesce(c.relnamespace, t.typnamespace), t.typname,
       format('%s %s ON %s%s', upper(p.kind), p.label, case when t.oid is not null then 'DOMAIN ' end, h.name),
       null, null, null
from wanted w
join lateral (
    select 'constraint', quote_ident(conname), conrelid, contypid,
           format(E'ALTER %s ADD CONSTRAINT %I\n    %s;',
                  case conrelid when 0 then 'DOMAIN ' || contypid::regtype else 'TABLE ' || conrelid::regclass end,
                  conname, case when w.is_free or contype in ('f', 'p', 'u') then pg_get_constraintdef(oid, true) end)
    from pg_constraint k
    -- NOT NULL shows on its column, and a constraint trigger as a trigger. The copies of a foreign key for each
    -- partition that it refers to have names that a restore does not keep.
    where w.catalog = 'pg_constraint'::regclass and oid = w.object and contype not in ('n', 't')
      and not (contype = 'f' and conparentid <> 0)

    union all
    select 'trigger', l.label, tgrelid, 0,
           concat_ws(E'\n',
               case when tgisinternal then null when w.is_free then
                   -- A webhook's keys show only as digests, as the twin has them.
                   case when encode(tgargs, 'escape') !~ '://|"redacted"' then pg_get_triggerdef(g.oid, true) else
                       substring(pg_get_triggerdef(g.oid, true) from '^(.*EXECUTE FUNCTION [^(]*)[(]') || (
                           select '(' || string_agg(quote_literal(
                               case when argument ~* 'auth|bearer|key|token|secret|password|signature|cookie|"x-|[?@]'
                                    then format('{"redacted": "%s"}', md5(argument)) else argument end),
                               ', ' order by place) || ')'
                           from string_to_table(encode(tgargs, 'escape'), E'\\000') with ordinality a(argument, place)
                           where place <= tgnargs)
                   end || ';' else '--' end,
               'ALTER TABLE ' || tgrelid::regclass
                   || case tgenabled when 'D' then ' DISABLE' when 'R' then ' ENABLE REPLICA' when 'A' then ' ENABLE ALWAYS' end
                   || ' TRIGGER ' || l.label || ';')
    from pg_trigger g,
         -- The name of a foreign key's trigger holds an OID.
         lateral (select case when tgisinternal then
                              format('%s of %I', tgfoid::regproc, (select conname from pg_constraint where oid = tgconstraint))
                              else quote_ident(tgname) end) l(label)
    where w.catalog = 'pg_trigger'::regclass and g.oid = w.object and (not tgisinternal or tgenabled <> 'O')

    union all
    select 'rule', quote_ident(rulename), ev_class, 0,
           concat_ws(E'\n', case when w.is_free then pg_get_ruledef(oid, true) else '--' end,
               'ALTER TABLE ' || ev_class::regclass
                   || case ev_enabled when 'D' then ' DISABLE' when 'R' then ' ENABLE REPLICA' when 'A' then ' ENABLE ALWAYS' end
                   || ' RULE ' || quote_ident(rulename) || ';')
    from pg_rewrite
    where w.catalog = 'pg_rewrite'::regclass and oid = w.object and rulename <> '_RETURN'

    union all
    select 'policy', quote_ident(polname), polrelid, 0,
           concat_ws(E'\n    ', format('CREATE POLICY %I ON %s', polname, polrelid::regclass),
               case when not polpermissive then 'AS RESTRICTIVE' end,
               format('FOR %s TO %s',
                      case polcmd when 'r' then 'SELECT' when 'a' then 'INSERT' when 'w' then 'UPDATE'
                                  when 'd' then 'DELETE' else 'ALL' end,
                      (select string_agg(name, ', ' order by name collate "C")
                       from unnest(polroles) role,
                            lateral (select case role when 0 then 'PUBLIC' else role::regrole::text end) r(name))),
               case when w.is_free then 'USING (' || pg_get_expr(polqual, polrelid, true) || ')' end,
               case when w.is_free then 'WITH CHECK (' || pg_get_expr(polwithcheck, polrelid, true) || ')' end) || ';'
    from pg_policy
    where w.catalog = 'pg_policy'::regclass and oid = w.object

    union all
    select 'publication table', quote_ident(pubname), prrelid, 0,
           format('ALTER PUBLICATION %I ADD TABLE %s%s%s;', pubname, prrelid::regclass,
                  (select ' (' || string_agg(quote_ident(attname), ', ' order by attname) || ')'
                   from pg_attribute where attrelid = prrelid and attnum = any (prattrs)),
                  case when w.is_free then ' WHERE (' || pg_get_expr(prqual, prrelid, true) || ')' end)
    from pg_publication_rel r
    join pg_publication b on b.oid = prpubid
    where w.catalog = 'pg_publication_rel'::regclass and r.oid = w.object
) p(kind, label, relation, domain, definition) on true
left join pg_class c on c.oid = p.relation
left join pg_type t on t.oid = p.domain,
lateral (select coalesce(c.oid::regclass::text, t.oid::regtype::text)) h(name)
where w.catalog = any (array['pg_constraint', 'pg_trigger', 'pg_rewrite', 'pg_policy', 'pg_publication_rel']::regclass[])
