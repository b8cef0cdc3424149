-- The version of every catalog row that is part of an object, under that object's address. It takes no lock on a table.
-- Of the thousands of objects that the server comes with, only those written since transaction $1 are listed.
select catalog::oid, object, part, xmin, ctid::text
from (
    select tableoid, oid, 0, xmin, ctid from pg_class where relpersistence <> 't' and relkind <> 't'
    union all
    select c.tableoid, c.oid, part, a.xmin, a.ctid
    from pg_class c
    join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped,
         -- The names of a view's columns are in the view's own definition.
         lateral (values (a.attnum), (case when c.relkind in ('v', 'm') then 0 end)) parts(part)
    where c.relpersistence <> 't' and c.relkind not in ('t', 'i', 'I', 'S') and part is not null
    union all select 'pg_class'::regclass, adrelid, adnum, xmin, ctid from pg_attrdef
    union all select 'pg_class'::regclass, indexrelid, 0, xmin, ctid from pg_index
    union all select 'pg_class'::regclass, inhrelid, 0, xmin, ctid from pg_inherits
    union all select 'pg_class'::regclass, seqrelid, 0, xmin, ctid from pg_sequence
    union all select 'pg_class'::regclass, ftrelid, 0, xmin, ctid from pg_foreign_table
    union all select 'pg_class'::regclass, ev_class, 0, xmin, ctid from pg_rewrite where rulename = '_RETURN'
    union all select tableoid, oid, 0, xmin, ctid from pg_rewrite where rulename <> '_RETURN'
    union all select tableoid, oid, 0, xmin, ctid from pg_type where typacl is not null or typsubscript = 0 or typarray <> 0
    union all select 'pg_type'::regclass, enumtypid, 0, xmin, ctid from pg_enum
    union all select 'pg_ts_config'::regclass, mapcfg, 0, xmin, ctid from pg_ts_config_map
    union all select classoid, objoid, objsubid, xmin, ctid from pg_description where objoid >= 16384
    union all select classoid, objoid, objsubid, xmin, ctid from pg_seclabel
    union all
    select classid, objid, 0, xmin, ctid
    from pg_depend
    where objid >= 16384
      and (deptype = 'e' or deptype = 'a' and classid = 'pg_class'::regclass and objid in (select seqrelid from pg_sequence))
    union all select tableoid, oid, 0, xmin, ctid from pg_am
    union all select tableoid, oid, 0, xmin, ctid from pg_amop
    union all select tableoid, oid, 0, xmin, ctid from pg_amproc
    union all select tableoid, oid, 0, xmin, ctid from pg_cast
    union all select tableoid, oid, 0, xmin, ctid from pg_collation
    union all select tableoid, oid, 0, xmin, ctid from pg_constraint
    union all select tableoid, oid, 0, xmin, ctid from pg_conversion
    union all select tableoid, oid, 0, xmin, ctid from pg_default_acl
    union all select tableoid, oid, 0, xmin, ctid from pg_event_trigger
    union all select tableoid, oid, 0, xmin, ctid from pg_foreign_data_wrapper
    union all select tableoid, oid, 0, xmin, ctid from pg_foreign_server
    union all select tableoid, oid, 0, xmin, ctid from pg_opclass
    union all select tableoid, oid, 0, xmin, ctid from pg_operator
    union all select tableoid, oid, 0, xmin, ctid from pg_opfamily
    union all select tableoid, oid, 0, xmin, ctid from pg_parameter_acl
    union all select tableoid, oid, 0, xmin, ctid from pg_policy
    union all select tableoid, oid, 0, xmin, ctid from pg_proc
    union all select tableoid, oid, 0, xmin, ctid from pg_publication
    union all select tableoid, oid, 0, xmin, ctid from pg_publication_namespace
    union all select tableoid, oid, 0, xmin, ctid from pg_publication_rel
    union all select tableoid, oid, 0, xmin, ctid from pg_statistic_ext
    union all select tableoid, oid, 0, xmin, ctid from pg_transform
    union all select tableoid, oid, 0, xmin, ctid from pg_trigger
    union all select tableoid, oid, 0, xmin, ctid from pg_ts_config
    union all select tableoid, oid, 0, xmin, ctid from pg_ts_dict
    union all select tableoid, oid, 0, xmin, ctid from pg_ts_parser
    union all select tableoid, oid, 0, xmin, ctid from pg_ts_template
) versions(catalog, object, part, xmin, ctid)
where object >= 16384 or age(xmin) <= age($1::xid)
union all select tableoid, oid, 0, xmin, ctid::text from pg_namespace
union all select tableoid, oid, 0, xmin, ctid::text from pg_extension
union all select tableoid, oid, 0, xmin, ctid::text from pg_language
union all select tableoid, oid, 0, xmin, ctid::text from pg_tablespace
union all select tableoid, oid, 0, xmin, ctid::text from pg_database where datname = current_database()
union all select classoid, objoid, 0, xmin, ctid::text from pg_description where classoid = 'pg_namespace'::regclass
union all select classoid, objoid, 0, xmin, ctid::text from pg_shdescription
union all select tableoid, roleid, member::int8, xmin, ctid::text from pg_auth_members
union all select tableoid, setrole, setdatabase::int8, xmin, ctid::text from pg_db_role_setting
-- Few roles may read these three catalogs whole, so what anyone can see of a row stands for its version.
-- Versions are stored, so settings and logins go in as digests.
union all select 'pg_authid'::regclass, oid, 0, null, md5(r::text) from pg_roles r
union all select 'pg_user_mapping'::regclass, umid, 0, null, md5(m::text) from pg_user_mappings m
union all
select 'pg_subscription'::regclass, oid, 0, null, (subname, subowner, subenabled, subpublications)::text
from pg_subscription
