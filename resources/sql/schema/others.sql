-- Everything that is neither a relation nor a part of one.
union all
select w.catalog, w.object, w.part, k.kind, p.oid::regprocedure::text,
       case when p.prokind = 'a' then (
                select format('CREATE AGGREGATE %s (%s);', p.oid::regprocedure, concat_ws(', ',
                              'SFUNC = ' || aggtransfn, 'STYPE = ' || aggtranstype::regtype,
                              'FINALFUNC = ' || nullif(aggfinalfn::oid, 0)::regproc,
                              'COMBINEFUNC = ' || nullif(aggcombinefn::oid, 0)::regproc,
                              'MSFUNC = ' || nullif(aggmtransfn::oid, 0)::regproc,
                              'MINVFUNC = ' || nullif(aggminvtransfn::oid, 0)::regproc,
                              'MFINALFUNC = ' || nullif(aggmfinalfn::oid, 0)::regproc,
                              'INITCOND = ' || quote_literal(agginitval)))
                from pg_aggregate where aggfnoid = p.oid)
            when w.is_free then rtrim(pg_get_functiondef(p.oid), E'\n') || ';'
            else '--' end,
       null, 0, p.pronamespace, p.proname,
       case p.prokind when 'p' then 'PROCEDURE ' else 'FUNCTION ' end || p.oid::regprocedure, p.proowner, p.proacl, 'f'
from wanted w
join pg_proc p on p.oid = w.object,
lateral (select case p.prokind when 'p' then 'procedure' when 'a' then 'aggregate' else 'function' end) k(kind)
where w.catalog = 'pg_proc'::regclass
  -- A range type brings its constructors.
  and not exists (select from pg_depend where classid = w.catalog and objid = p.oid and deptype = 'i')

union all
select w.catalog, w.object, w.part, k.kind, t.oid::regtype::text,
       case t.typtype
           when 'e' then format(E'CREATE TYPE %s AS ENUM (\n%s);', t.oid::regtype,
                                (select string_agg(format(E'    %L,\n', enumlabel), '' order by enumsortorder)
                                 from pg_enum where enumtypid = t.oid))
           when 'd' then concat_ws(' ', 'CREATE DOMAIN', t.oid::regtype, 'AS', format_type(t.typbasetype, t.typtypmod),
                                   'COLLATE ' || nullif(nullif(t.typcollation, 0), 100)::regcollation,
                                   'DEFAULT ' || pg_get_expr(t.typdefaultbin, 0, true),
                                   case when t.typnotnull then 'NOT NULL' end) || ';'
           when 'r' then (select format('CREATE TYPE %s AS RANGE (SUBTYPE = %s%s);', t.oid::regtype, rngsubtype::regtype,
                                        ', SUBTYPE_DIFF = ' || nullif(rngsubdiff::oid, 0)::regproc)
                          from pg_range where rngtypid = t.oid)
           when 'b' then format('CREATE TYPE %s (INPUT = %s, OUTPUT = %s, RECEIVE = %s, SEND = %s);', t.oid::regtype,
                                t.typinput, t.typoutput, t.typreceive, t.typsend)
           when 'p' then format('CREATE TYPE %s;', t.oid::regtype)
       end,
       null, t.typrelid, t.typnamespace, t.typname, upper(k.kind) || ' ' || t.oid::regtype,
       case when t.typtype not in ('c', 'm') then t.typowner end, t.typacl, case when t.typacl is not null then 'T' end
from wanted w
join pg_type t on t.oid = w.object,
lateral (select case t.typtype when 'd' then 'domain' else 'type' end) k(kind)
where w.catalog = 'pg_type'::regclass

union all
select w.catalog, w.object, w.part, o.kind, o.name, o.definition, null, 0, o.namespace, o.handle,
       upper(o.kind) || ' ' || o.name, o.owner, o.acl, o.acl_type
from wanted w
join (
    select tableoid, oid, 0::int8, 'schema', quote_ident(nspname), format('CREATE SCHEMA %I;', nspname), oid,
           nspname::text, nspowner, nspacl, 'n'
    from pg_namespace
    union all
    select tableoid, oid, 0, 'extension', quote_ident(extname),
           format('CREATE EXTENSION %I SCHEMA %s VERSION %L;', extname, extnamespace::regnamespace, extversion),
           null, extname, null, null, null
    from pg_extension
    union all
    select tableoid, oid, 0, 'publication', quote_ident(pubname),
           format('CREATE PUBLICATION %I%s WITH (publish = %L, publish_via_partition_root = %s);', pubname,
                  case when puballtables then ' FOR ALL TABLES' end,
                  concat_ws(', ', case when pubinsert then 'insert' end, case when pubupdate then 'update' end,
                            case when pubdelete then 'delete' end, case when pubtruncate then 'truncate' end),
                  pubviaroot::text),
           null, pubname, pubowner, null, null
    from pg_publication
    union all
    select tableoid, oid, 0, 'event trigger', quote_ident(evtname),
           format('CREATE EVENT TRIGGER %I ON %s%s EXECUTE FUNCTION %s;%s', evtname, evtevent,
                  ' WHEN TAG IN (''' || array_to_string(evttags, ''', ''') || ''')', evtfoid::regprocedure,
                  E'\nALTER EVENT TRIGGER ' || quote_ident(evtname) || case evtenabled
                      when 'D' then ' DISABLE;' when 'R' then ' ENABLE REPLICA;' when 'A' then ' ENABLE ALWAYS;' end),
           null, evtname, evtowner, null, null
    from pg_event_trigger
    union all
    select tableoid, d.oid, 0, 'default privileges', format('%s of %s', lower(objects), scope),
           concat_ws(E'\n    ', 'ALTER DEFAULT PRIVILEGES FOR ROLE ' || scope, (
               select string_agg(line, E'\n    ' order by line collate "C")
               from (select format('GRANT %s ON %s TO %s%s', string_agg(privilege_type, ', ' order by privilege_type),
                                   objects, case grantee when 0 then 'PUBLIC' else grantee::regrole::text end,
                                   case when is_grantable then ' WITH GRANT OPTION' end)
                     from aclexplode(nullif(defaclacl, '{}')) group by grantee, is_grantable) lines(line))) || ';',
           null, 'privileges', null, null, null
    from pg_default_acl d,
         lateral (select defaclrole::regrole || coalesce(' IN SCHEMA ' || nullif(defaclnamespace, 0)::regnamespace, ''),
                         case defaclobjtype when 'r' then 'TABLES' when 'S' then 'SEQUENCES' when 'f' then 'FUNCTIONS'
                              when 'T' then 'TYPES' when 'n' then 'SCHEMAS' else 'LARGE OBJECTS' end) s(scope, objects)
    union all
    select 'pg_authid'::regclass, oid, 0, 'role', quote_ident(rolname), format('CREATE ROLE %I;', rolname),
           null, rolname, null, null, null
    from pg_roles
    union all
    select tableoid, roleid, member::int8, 'membership', format('%s in %s', member::regrole, roleid::regrole),
           format('GRANT %s TO %s%s;', roleid::regrole, member::regrole, ' WITH ' || nullif(concat_ws(', ',
                  case when bool_or(admin_option) then 'ADMIN OPTION' end,
                  case when not bool_or(inherits) then 'INHERIT FALSE' end,
                  case when not bool_or(sets) then 'SET FALSE' end), '')),
           null, pg_get_userbyid(member), null, null, null
    from pg_auth_members m,
         lateral (select (to_jsonb(m) ->> 'inherit_option')::bool, (to_jsonb(m) ->> 'set_option')::bool) o(inherits, sets)
    -- From version 16 on, the server itself makes a role's creator its administrator.
    where (grantor = 10 and admin_option and not inherits and not sets) is not true
    group by tableoid, roleid, member
    union all
    -- The database goes without its name, which is another on the twin.
    select tableoid, oid, 0, 'database', 'CURRENT',
           format('ALTER DATABASE CURRENT CONNECTION LIMIT %s IS_TEMPLATE %s;', datconnlimit, datistemplate::text),
           null, datname, datdba, datacl, 'd'
    from pg_database
    where datname = current_database()
    union all
    select tableoid, setrole, setdatabase::int8, 'settings', target,
           (select string_agg(format('ALTER %s SET %s;', target, shown), E'\n' order by setting collate "C")
            from unnest(setconfig) setting,
                 lateral (select case when setting ~* '^[^=]*[.][^=]*(secret|password|key|token)'
                                      then split_part(setting, '=', 1) || '=redacted:' || md5(setting)
                                      else setting end) s(shown)),
           null, case setrole when 0 then current_database() else pg_get_userbyid(setrole) end, null, null, null
    from pg_db_role_setting,
         lateral (select concat_ws(' IN ', case when setrole <> 0 then 'ROLE ' || setrole::regrole
                                                when setdatabase = 0 then 'ROLE ALL' end,
                                   case when setdatabase <> 0 then 'DATABASE CURRENT' end)) t(target)
    where setdatabase in (0, (select oid from pg_database where datname = current_database()))
    union all
    select 'pg_user_mapping'::regclass, umid, 0, 'user mapping', format('%I on %I', usename, srvname),
           -- The values may be secrets.
           format('CREATE USER MAPPING FOR %I SERVER %I%s;', usename, srvname,
                  (select ' OPTIONS (' || string_agg(option_name || ' ...', ', ') || ')' from pg_options_to_table(umoptions))),
           null, srvname, null, null, null
    from pg_user_mappings
    union all
    select 'pg_subscription'::regclass, oid, 0, 'subscription', quote_ident(subname),
           format('CREATE SUBSCRIPTION %I PUBLICATION %s WITH (enabled = %s);', subname,
                  array_to_string(subpublications, ', '), subenabled::text),
           null, subname, subowner, null, null
    from pg_subscription
) o(catalog, object, part, kind, name, definition, namespace, handle, owner, acl, acl_type)
    on (o.catalog, o.object, o.part) = (w.catalog, w.object, w.part)

-- Any other object reads as what the server calls it, what it depends on, and the values of its row that are no OIDs.
union all
select w.catalog, w.object, w.part, i.type, i.identity,
       concat_ws(E'\n    ', format('CREATE %s %s', upper(i.type), i.identity),
           (select string_agg(format('%s = %s', key, value), E'\n    ' order by attnum)
            from jsonb_each_text(o.content)
            join pg_attribute on attrelid = w.catalog and attname = key
            where value not in ('', '-')
              and atttypid <> all (array['oid', 'oidvector', 'int2vector', 'name', 'aclitem[]', 'pg_node_tree']::regtype[])),
           (select string_agg(distinct 'USING ' || pg_describe_object(refclassid, refobjid, refobjsubid) collate "C", E'\n    ')
            from pg_depend where classid = w.catalog and objid = w.object and deptype in ('n', 'a'))) || ';',
       null, 0, to_regnamespace(i.schema), coalesce(i.name, (regexp_match(i.identity, '(\w+)\W*(\(.*)?$'))[1]),
       upper(i.type) || ' ' || i.identity, o.owner, o.acl, o.acl_type
from wanted w
join (
    select tableoid, oid, to_jsonb(x), null::oid, null::aclitem[], null from pg_am x
    union all select tableoid, oid, to_jsonb(x), null, null, null from pg_amop x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x), null, null, null from pg_amproc x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x), null, null, null from pg_cast x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x) - 'collversion', collowner, null, null from pg_collation x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x), conowner, null, null from pg_conversion x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x), fdwowner, fdwacl, 'F' from pg_foreign_data_wrapper x
    union all select tableoid, oid, to_jsonb(x), srvowner, srvacl, 'S' from pg_foreign_server x
    union all select tableoid, oid, to_jsonb(x), lanowner, lanacl, 'l' from pg_language x
    union all select tableoid, oid, to_jsonb(x), opcowner, null, null from pg_opclass x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x), oprowner, null, null from pg_operator x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x), opfowner, null, null from pg_opfamily x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x), null, paracl, 'p' from pg_parameter_acl x
    union all select tableoid, oid, to_jsonb(x), null, null, null from pg_publication_namespace x
    union all select tableoid, oid, to_jsonb(x), stxowner, null, null from pg_statistic_ext x
    union all select tableoid, oid, to_jsonb(x), spcowner, spcacl, 't' from pg_tablespace x
    union all select tableoid, oid, to_jsonb(x), null, null, null from pg_transform x
    union all
    select tableoid, oid, to_jsonb(x), cfgowner, null, null from pg_ts_config x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x), dictowner, null, null from pg_ts_dict x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x), null, null, null from pg_ts_parser x where oid >= 16384
    union all select tableoid, oid, to_jsonb(x), null, null, null from pg_ts_template x where oid >= 16384
) o(catalog, object, content, owner, acl, acl_type) on (o.catalog, o.object) = (w.catalog, w.object),
lateral pg_identify_object(o.catalog, o.object, 0) i
