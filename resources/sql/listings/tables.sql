-- One JSON object for each table. $1 is a JSON array of schemas, empty for all but the system's; $2 asks for details.
select json_strip_nulls(json_build_object(
    'name', n.nspname || '.' || c.relname,
    'rls_enabled', c.relrowsecurity,
    'rows', coalesce(nullif(pg_stat_get_live_tuples(c.oid), 0), greatest(c.reltuples, 0)::bigint),
    'comment', obj_description(c.oid, 'pg_class'),
    'columns', case when $2::boolean then coalesce((
        select json_agg(json_build_object(
            'name', a.attname,
            'data_type', case when base.typcategory = 'A' then 'ARRAY'
                              when base.typnamespace = 'pg_catalog'::regnamespace then format_type(base.oid, null)
                              else 'USER-DEFINED' end,
            'format', base.typname,
            'options', array_remove(array[
                case when a.attidentity <> '' then 'identity' end,
                case when a.attgenerated <> '' then 'generated' end,
                case when not a.attnotnull and not declared.typnotnull then 'nullable' end,
                'updatable',
                (select 'unique' from pg_catalog.pg_constraint k
                 where k.conrelid = c.oid and k.contype = 'u' and k.conkey = array[a.attnum] limit 1)], null),
            'default_value', (select pg_get_expr(d.adbin, d.adrelid) from pg_catalog.pg_attrdef d
                              where d.adrelid = c.oid and d.adnum = a.attnum),
            'identity_generation', case a.attidentity when 'a' then 'ALWAYS' when 'd' then 'BY DEFAULT' end,
            'enums', (select json_agg(e.enumlabel order by e.enumsortorder) from pg_catalog.pg_enum e
                      where e.enumtypid in (base.oid, base.typelem)),
            'check', (select string_agg(pg_get_expr(k.conbin, k.conrelid), ' AND ' order by k.conname)
                      from pg_catalog.pg_constraint k
                      where k.conrelid = c.oid and k.contype = 'c' and k.conkey = array[a.attnum]),
            'comment', col_description(c.oid, a.attnum)) order by a.attnum)
        from pg_catalog.pg_attribute a
        join pg_catalog.pg_type declared on declared.oid = a.atttypid
        join pg_catalog.pg_type base on base.oid = coalesce(nullif(declared.typbasetype, 0), declared.oid)
        where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped), '[]') end,
    'primary_keys', case when $2::boolean then coalesce((
        select json_agg(a.attname order by array_position(k.conkey, a.attnum))
        from pg_catalog.pg_constraint k
        join pg_catalog.pg_attribute a on a.attrelid = k.conrelid and a.attnum = any (k.conkey)
        where k.conrelid = c.oid and k.contype = 'p'), '[]') end,
    'foreign_key_constraints', case when $2::boolean then (
        select json_agg(json_build_object(
            'name', k.conname,
            'source', concat_ws('.', sn.nspname, sc.relname, sa.attname),
            'target', concat_ws('.', tn.nspname, tc.relname, ta.attname)) order by k.conname, sa.attnum)
        from pg_catalog.pg_constraint k
        join pg_catalog.pg_class sc on sc.oid = k.conrelid
        join pg_catalog.pg_namespace sn on sn.oid = sc.relnamespace
        join pg_catalog.pg_attribute sa on sa.attrelid = sc.oid and sa.attnum = any (k.conkey)
        join pg_catalog.pg_class tc on tc.oid = k.confrelid
        join pg_catalog.pg_namespace tn on tn.oid = tc.relnamespace
        join pg_catalog.pg_attribute ta
            on ta.attrelid = tc.oid and ta.attnum = k.confkey[array_position(k.conkey, sa.attnum)]
        where k.contype = 'f' and c.oid in (k.conrelid, k.confrelid)) end))
from pg_catalog.pg_class c
join pg_catalog.pg_namespace n on n.oid = c.relnamespace
where c.relkind in ('r', 'p') and c.relpersistence <> 't'
  and case when $1::jsonb = '[]' then n.nspname !~ '^pg_' and n.nspname <> 'information_schema'
           else $1::jsonb ? n.nspname::text end
  and (has_any_column_privilege(c.oid, 'select, insert, update, references')
       or has_table_privilege(c.oid, 'delete, truncate, trigger'))
order by n.nspname, c.relname
