-- All that access can depend on. `digest` covers whatever bears on access, `meaning` only what a view or function
-- computes. Both hold OIDs, so they compare only within one database. Nothing is deparsed, which keeps this cheap.
with schemas as (
    select oid, nspname,
           (nspowner, array(select grantee from aclexplode(nullif(nspacl, '{}')) where privilege_type = 'USAGE' order by 1))::text as entry
    from pg_namespace
    where nspname !~ '^pg_' and nspname <> 'information_schema'
),
-- Foreign keys are left out: their checks and cascades pass by row security.
parts(id, catalog, object, definition) as (
    select 'r' || polrelid, tableoid, oid, (polname, polcmd, polpermissive, polroles, polqual, polwithcheck)::text from pg_policy
    union all
    select 'r' || ev_class, tableoid, oid, (ev_type, ev_enabled, is_instead, ev_qual, ev_action)::text
    from pg_rewrite where oid >= 16384
    union all
    select 'r' || tgrelid, tableoid, oid, (tgname, tgfoid, tgtype, tgenabled, tgattr, tgargs, tgqual)::text
    from pg_trigger where not tgisinternal
    union all
    select 'r' || adrelid, tableoid, oid, (adnum, adbin)::text from pg_attrdef
    union all
    select case conrelid when 0 then 't' || contypid else 'r' || conrelid end, case when contype <> 'f' then tableoid end,
           oid, (contype, conkey, confrelid, conbin)::text
    from pg_constraint where oid >= 16384
    union all
    select 'r' || indrelid, 'pg_class'::regclass, indexrelid, (indkey, indexprs, indpred)::text
    from pg_index where indexrelid >= 16384 and (indisunique or indexprs is not null or indpred is not null)
    union all
    select 'r' || attrelid, null, null, (attnum, attname, atttypid, atttypmod, attcollation, attnotnull, attidentity, attacl)::text
    from pg_attribute where attrelid >= 16384 and attnum > 0 and not attisdropped
    union all
    select 'r' || inhrelid, null, null, inhparent::text from pg_inherits
    union all
    select 'r' || inhparent, null, null, inhrelid::text from pg_inherits
    union all
    select 't' || enumtypid, null, null, (enumlabel, enumsortorder)::text from pg_enum
),
letters(catalog, letter) as (
    values ('pg_class'::regclass::oid, 'r'), ('pg_proc'::regclass, 'f'), ('pg_type'::regclass, 't'), ('pg_operator'::regclass, 'o')
),
edges(id, used) as (
    select p.id, l.letter || d.refobjid
    from parts p
    join pg_depend d on (d.classid, d.objid) = (p.catalog, p.object)
    join letters l on l.catalog = d.refclassid
    union
    select own.letter || d.objid, l.letter || d.refobjid
    from pg_depend d
    join letters own on own.catalog = d.classid
    join letters l on l.catalog = d.refclassid
    where d.objid >= 16384 and d.deptype in ('n', 'i')
    union
    select 'r' || inhrelid, 'r' || inhparent from pg_inherits
    union
    select 'r' || inhparent, 'r' || inhrelid from pg_inherits
    union
    select 'u' || member, 'u' || roleid from pg_auth_members
),
roles as (select * from pg_roles where not starts_with(rolname, $1) and rolname !~ '^pg_'),
objects(id, schema, name, arguments, form, owner, state, meaning, body, is_definer) as (
    select 'r' || c.oid, s.nspname, c.relname, '', c.relkind::text, c.relowner,
           (s.entry, c.relacl, c.relrowsecurity, c.relforcerowsecurity, c.relpartbound, case c.relkind when 'v' then c.reloptions end)::text,
           (select ev_action::text from pg_rewrite where ev_class = c.oid and rulename = '_RETURN'), '', false
    from pg_class c join schemas s on s.oid = c.relnamespace
    where c.relkind in ('r', 'p', 'v', 'm', 'f', 'S', 'c')
    union all
    select 'f' || p.oid, s.nspname, p.proname, oidvectortypes(p.proargtypes),
           case when p.prorettype in ('trigger'::regtype, 'event_trigger'::regtype) then 't' else p.prokind::text end, p.proowner,
           (s.entry, p.proacl)::text,
           (p.prosrc, p.prosqlbody, p.prolang, p.prorettype, p.proretset, p.prosecdef, p.proconfig, p.provolatile,
            p.proisstrict, p.proleakproof, p.proargnames, p.proargdefaults, case when p.prosecdef then p.proowner end)::text,
           case when p.prosqlbody is not null then pg_get_function_sqlbody(p.oid)
                when l.lanname in ('c', 'internal') then '' else p.prosrc end,
           p.prosecdef
    from pg_proc p join schemas s on s.oid = p.pronamespace join pg_language l on l.oid = p.prolang
    union all
    select 't' || t.oid, s.nspname, t.typname, '', t.typtype::text, null, (t.typbasetype, t.typnotnull, t.typdefaultbin)::text,
           null, '', false
    from pg_type t join schemas s on s.oid = t.typnamespace
    union all
    select 'o' || o.oid, s.nspname, o.oprname, (o.oprleft::regtype, o.oprright::regtype)::text, 'o', null, '', o.oprcode::oid::text,
           '', false
    from pg_operator o join schemas s on s.oid = o.oprnamespace
    where not exists (select from pg_depend where (classid, objid, deptype) = (o.tableoid, o.oid, 'e'))
    union all
    select 'c' || c.oid, '', format('%s AS %s', c.castsource::regtype, c.casttarget::regtype), '', 'c', null, '',
           (c.castfunc, c.castcontext, c.castmethod)::text, '', false
    from pg_cast c
    where c.oid >= 16384 and not exists (select from pg_depend where (classid, objid) = (c.tableoid, c.oid) and deptype in ('e', 'i'))
    union all
    select 'u' || r.oid, '', r.rolname, '', 'u', null,
           (r.rolbypassrls, array(select (g.rolname, pg_has_role(r.oid, g.oid, 'usage'))
                                  from roles g where pg_has_role(r.oid, g.oid, 'member') order by g.oid))::text,
           r.rolconfig::text, '', false
    from roles r
)
select o.id, o.schema, o.name, o.arguments, o.form,
       encode(sha256(convert_to((o.id, o.owner, o.state, o.meaning, p.definitions)::text, getdatabaseencoding())), 'hex'),
       encode(sha256(convert_to(o.meaning, getdatabaseencoding())), 'hex'),
       o.body, o.is_definer, concat_ws(' ', 'u' || o.owner, e.used),
       o.id in (select 'f' || oid from pg_proc where provolatile = 'i' and oid >= 16384)
from objects o
left join (select id, array_agg(definition order by definition collate "C") from parts group by id) p(id, definitions) using (id)
left join (select id, string_agg(used, ' ') from edges group by id) e(id, used) using (id)
