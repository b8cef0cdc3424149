-- Opens the query that relations.sql, parts.sql, others.sql and facets.sql continue.
-- $1, $2, $3: the addresses of the objects to describe.
-- $4: unless NULL, do not wait for the relations that other sessions have locked, except those with these names.
with locked as materialized (
    select l.relation
    from pg_locks l
    join pg_class c on c.oid = l.relation
    where c.relname <> all ($4::text[]) and $4 is not null
      and l.database = (select oid from pg_database where datname = current_database())
    group by l.relation
    having bool_or(l.mode = 'AccessExclusiveLock') and bool_and(l.pid is distinct from pg_backend_pid())
),
-- Deparsing one of these would lock such a relation.
blocked(catalog, object) as materialized (
    select 'pg_class'::regclass::oid, relation from locked
    union
    select case when r.oid is null then d.classid else 'pg_class'::regclass end, coalesce(r.ev_class, d.objid)
    from locked
    join pg_depend d on d.refclassid = 'pg_class'::regclass and d.refobjid = locked.relation
    left join pg_rewrite r on d.classid = r.tableoid and r.oid = d.objid and r.rulename = '_RETURN'
    union
    select 'pg_class'::regclass, indexrelid from locked join pg_index on indrelid = locked.relation
),
wanted as materialized (
    select catalog::regclass, object, part, (catalog, object) not in (select * from blocked) as is_free
    from unnest($1::oid[], $2::oid[], $3::int8[]) address(catalog, object, part)
),
-- An object without a definition is there only for its facets. `handle` is what a statement would call it by.
objects(catalog, object, part, kind, name, definition, ending, relation, namespace, handle,
        sql_name, owner, acl, acl_type) as materialized (
