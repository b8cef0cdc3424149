-- Any change to a catalog row gives it a new xmin or ctid. The catalog of roles cannot be read, so it goes by content.
with temporary_schema as (select oid from pg_namespace where nspname ~ '^pg_(toast_)?temp_'),
temporary_relation as (select oid from pg_class where relnamespace in (table temporary_schema)),
temporary_type as (select oid from pg_type where typnamespace in (table temporary_schema)),
version (catalog, xmin, ctid) as (
    select tableoid, xmin, ctid from pg_namespace where oid not in (table temporary_schema)
    union all select tableoid, xmin, ctid from pg_class where relnamespace not in (table temporary_schema)
    union all select tableoid, xmin, ctid from pg_type where typnamespace not in (table temporary_schema)
    union all select tableoid, xmin, ctid from pg_proc where pronamespace not in (table temporary_schema)
    union all select tableoid, xmin, ctid from pg_operator where oprnamespace not in (table temporary_schema)
    union all select tableoid, xmin, ctid from pg_constraint where connamespace not in (table temporary_schema)
    union all select tableoid, xmin, ctid from pg_statistic_ext where stxrelid not in (table temporary_relation)
    union all select tableoid, xmin, ctid from pg_attribute where attnum > 0 and attrelid not in (table temporary_relation)
    union all select tableoid, xmin, ctid from pg_attrdef where adrelid not in (table temporary_relation)
    union all select tableoid, xmin, ctid from pg_index where indrelid not in (table temporary_relation)
    union all select tableoid, xmin, ctid from pg_inherits where inhrelid not in (table temporary_relation)
    union all select tableoid, xmin, ctid from pg_rewrite where ev_class not in (table temporary_relation)
    union all select tableoid, xmin, ctid from pg_trigger where tgrelid not in (table temporary_relation)
    union all select tableoid, xmin, ctid from pg_policy where polrelid not in (table temporary_relation)
    union all select tableoid, xmin, ctid from pg_sequence where seqrelid not in (table temporary_relation)
    union all select tableoid, xmin, ctid from pg_enum where enumtypid not in (table temporary_type)
    union all select tableoid, xmin, ctid from pg_aggregate
    union all select tableoid, xmin, ctid from pg_cast
    union all select tableoid, xmin, ctid from pg_amop
    union all select tableoid, xmin, ctid from pg_amproc
    union all select tableoid, xmin, ctid from pg_opclass
    union all select tableoid, xmin, ctid from pg_default_acl
    union all select tableoid, xmin, ctid from pg_event_trigger
    union all select tableoid, xmin, ctid from pg_extension
    union all select tableoid, xmin, ctid from pg_foreign_data_wrapper
    union all select tableoid, xmin, ctid from pg_foreign_server
    union all select tableoid, xmin, ctid from pg_foreign_table
    union all select tableoid, xmin, ctid from pg_publication
    union all select tableoid, xmin, ctid from pg_publication_rel
    union all select tableoid, xmin, ctid from pg_auth_members
)
select md5(concat_ws(
    ' ',
    current_database(),
    (select sum(hashtidextended(ctid, (catalog::int8 << 32) + hashtext(xmin::text))) from version),
    (select string_agg(r::text, ' ' order by r.oid) from pg_roles r)))
