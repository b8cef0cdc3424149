-- Tables, views, sequences, indexes and composite types. Columns go between the definition and its ending.
select w.catalog, w.object, w.part, k.kind, n.name,
       case when c.relkind in ('r', 'p', 'f') then
                format('CREATE %s%s %s (', case c.relpersistence when 'u' then 'UNLOGGED ' end, upper(k.kind), n.name)
            when c.relkind = 'c' then format('CREATE TYPE %s AS (', n.name)
            when c.relkind in ('v', 'm') then
                format(E'CREATE %s %s%s AS\n%s', upper(k.kind), n.name, E'\n' || o.options,
                       case when w.is_free then pg_get_viewdef(c.oid, true) end)
            when c.relkind = 'S' then (
                select format('CREATE %sSEQUENCE %s AS %s START %s INCREMENT %s MINVALUE %s MAXVALUE %s CACHE %s%s%s;',
                              case c.relpersistence when 'u' then 'UNLOGGED ' end, n.name, seqtypid::regtype, seqstart,
                              seqincrement, seqmin, seqmax, seqcache, case when seqcycle then ' CYCLE' end,
                              E'\n    OWNED BY ' || (pg_identify_object(d.refclassid, d.refobjid, d.refobjsubid)).identity)
                from pg_sequence where seqrelid = c.oid)
            else nullif(concat_ws(E'\n',
                -- A constraint stands for its index.
                case when d.deptype = 'i' then 'ALTER INDEX ' || n.name || ' SET' || substr(o.options, 5) || ';'
                     when w.is_free then pg_get_indexdef(c.oid, 0, true) || ';'
                     else '--' end,
                case when i.indisclustered then format('CLUSTER %s USING %I;', i.indrelid::regclass, c.relname) end,
                case when i.indisreplident then
                    format('ALTER TABLE %s REPLICA IDENTITY USING INDEX %I;', i.indrelid::regclass, c.relname) end,
                case when d.deptype is distinct from 'i' then
                    'ALTER INDEX ' || o.parents || ' ATTACH PARTITION ' || n.name || ';' end), '')
       end,
       case when c.relkind in ('r', 'p', 'f', 'c') then concat_ws(E'\n', ')',
           'OF ' || nullif(c.reloftype, 0)::regtype,
           case when c.relispartition then format('PARTITION OF %s %s', o.parents, pg_get_expr(c.relpartbound, 0))
                else 'INHERITS (' || o.parents || ')' end,
           case when c.relkind = 'p' and w.is_free then 'PARTITION BY ' || pg_get_partkeydef(c.oid) end,
           (select 'USING ' || quote_ident(amname) from pg_am where oid = c.relam and amname <> 'heap'),
           o.options,
           (select 'TABLESPACE ' || quote_ident(spcname) from pg_tablespace where oid = c.reltablespace),
           (select format('SERVER %I%s', srvname, ' OPTIONS (' || array_to_string(ftoptions, ', ') || ')')
            from pg_foreign_table join pg_foreign_server s on s.oid = ftserver where ftrelid = c.oid)) || ';'
           || case when c.relkind in ('r', 'p') and c.relreplident in ('f', 'n') then
                       format(E'\nALTER TABLE %s REPLICA IDENTITY %s;', n.name,
                              case c.relreplident when 'f' then 'FULL' else 'NOTHING' end)
                   else '' end
       end,
       coalesce(i.indrelid, case when c.relkind = 'S' then d.refobjid end, c.oid), c.relnamespace, c.relname::text,
       upper(k.kind) || ' ' || n.name, case when c.relkind not in ('i', 'I') then c.relowner end, c.relacl,
       case when c.relkind = 'S' then 's' when c.relkind not in ('i', 'I', 'c') then 'r' end
from wanted w
join pg_class c on c.oid = w.object
left join pg_index i on i.indexrelid = c.oid
left join lateral (
    select * from pg_depend
    where classid = w.catalog and objid = c.oid
      and (c.relkind = 'S' and deptype in ('a', 'i') or c.relkind in ('i', 'I') and deptype = 'i')
    limit 1) d on true,
lateral (select c.oid::regclass::text offset 0) n(name),
lateral (select case c.relkind when 'v' then 'view' when 'm' then 'materialized view' when 'S' then 'sequence'
                               when 'i' then 'index' when 'I' then 'index' when 'c' then 'type'
                               when 'f' then 'foreign table' else 'table' end) k(kind),
lateral (select (select 'WITH (' || string_agg(option, ', ' order by option collate "C") || ')'
                 from unnest(c.reloptions) option),
                (select string_agg(inhparent::regclass::text, ', ' order by inhseqno)
                 from pg_inherits where inhrelid = c.oid)
         offset 0) o(options, parents)
where w.catalog = 'pg_class'::regclass and w.part = 0 and c.relpersistence <> 't' and c.relkind <> 't'
  and c.relnamespace <> 'pg_toast'::regnamespace

union all
select w.catalog, w.object, w.part, case when c.relkind in ('v', 'm') then 'view column' else 'column' end,
       format('%I on %s', a.attname, c.oid::regclass),
       case when c.relkind in ('v', 'm') then
           format('ALTER VIEW %s ALTER COLUMN %I SET DEFAULT ', c.oid::regclass, a.attname) || e.expression || ';'
       else concat_ws(' ', quote_ident(a.attname), format_type(a.atttypid, a.atttypmod),
           case when a.attstorage <> t.typstorage then 'STORAGE ' ||
               case a.attstorage when 'p' then 'PLAIN' when 'e' then 'EXTERNAL' when 'm' then 'MAIN' else 'EXTENDED' end end,
           case a.attcompression when 'p' then 'COMPRESSION pglz' when 'l' then 'COMPRESSION lz4' end,
           case when a.attcollation <> t.typcollation then 'COLLATE ' || a.attcollation::regcollation end,
           case a.attgenerated when '' then 'DEFAULT ' || e.expression
                else format('GENERATED ALWAYS AS (%s) %s', e.expression,
                            case a.attgenerated when 's' then 'STORED' else 'VIRTUAL' end) end,
           case a.attidentity when 'a' then 'GENERATED ALWAYS AS IDENTITY'
                              when 'd' then 'GENERATED BY DEFAULT AS IDENTITY' end,
           case when a.attnotnull then 'NOT NULL' end,
           case when a.attstattarget >= 0 then 'STATISTICS ' || a.attstattarget end,
           -- A server may keep options of its own here, whose values differ from one server to the next.
           (select 'SET (' || string_agg(option, ', ' order by option collate "C") || ')'
            from unnest(a.attoptions) option where option like 'n\_distinct%'),
           'OPTIONS (' || array_to_string(a.attfdwoptions, ', ') || ')')
       end,
       null, c.oid, c.relnamespace, null, format('COLUMN %s.%I', c.oid::regclass, a.attname), null, a.attacl,
       case when a.attacl is not null then 'c' end
from wanted w
join pg_attribute a on a.attrelid = w.object and a.attnum = w.part and not a.attisdropped
join pg_class c on c.oid = a.attrelid
join pg_type t on t.oid = a.atttypid
left join lateral (
    -- Only a generated column's expression needs its table, and with that a lock.
    select case when a.attgenerated = '' then pg_get_expr(adbin, 0, true)
                when w.is_free then pg_get_expr(adbin, adrelid, true) end
    from pg_attrdef where adrelid = a.attrelid and adnum = a.attnum) e(expression) on true
where w.catalog = 'pg_class'::regclass and w.part > 0 and c.relpersistence <> 't'
