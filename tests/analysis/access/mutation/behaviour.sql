-- Says whether a change alters what anyone can do, by brute force and with none of the product's code.
-- Needs a superuser, and the table pg_temp.callers.

create temp view relations as
    select oid::regclass as relation, relkind, relrowsecurity, relispartition, reloptions
    from pg_class
    where relkind in ('r', 'p', 'v') and pg_get_userbyid(relowner) = 'migrator';
create temp view columns as
    select relation, attname, atttypid from relations join pg_attribute on attrelid = relation and attnum > 0;

-- Runs a statement as a caller, and undoes it. Returns what it read or how many rows it wrote, or null for nothing.
-- `preparation` runs first, as the superuser.
create function pg_temp.attempt(caller callers, statement text, preparation text default '')
returns text language plpgsql as $$
declare
    answer text;
    written bigint;
begin
    execute preparation;
    perform set_config(key, value, true) from jsonb_each_text(caller.settings);
    perform set_config('role', caller.role, true);
    if statement like 'select %' then
        execute statement into answer;
    else
        execute statement;
        get diagnostics written = row_count;
        answer := nullif(written, 0);
    end if;
    raise sqlstate 'UNDO0';
exception
    when sqlstate 'UNDO0' then return answer;
    when insufficient_privilege or integrity_constraint_violation or invalid_object_definition or data_exception then
        return null;
end $$;

-- Each row is written through a cursor, which needs no right to read it.
create function pg_temp.writes(caller callers, target regclass) returns setof text language plpgsql as $$
declare
    place record;
    assignment text;
    assignments text[] := '{}';
    aim text;
begin
    for assignment in
        select format('select array_agg(distinct %L || quote_nullable(%I)) from %s', quote_ident(attname) || ' = ',
                      attname, target)
        from columns
        where relation = target and has_column_privilege(caller.role, target, attname, 'update')
    loop
        execute 'select $1 || (' || assignment || ')' into assignments using assignments;
    end loop;
    for place in execute format('select tableoid::regclass as part, ctid, t::text as content from %s t', target) loop
        aim := format('declare aim cursor for select from %s t where t::text = %L for update; move aim',
                      target, place.content);
        return query
            select place.content || statement || pg_temp.attempt(caller, statement || ' where current of aim', aim)
            from (select format('update %s set %s', target, a) from unnest(assignments) a
                  union all
                  select format('delete from %s', target)) s (statement);
        return next place.content || ' insert ' || pg_temp.attempt(
            caller, format('insert into %1$s select (%2$L::%1$s).*', target, place.content),
            format('set local session_replication_role = replica; delete from %s where ctid = %L', place.part, place.ctid));
    end loop;
end $$;

create function pg_temp.behaviour() returns text language sql as $$
    select md5(string_agg(seen, ' ' order by seen))
    from (select c::text || relation || attname
                 || pg_temp.attempt(c, format('select array_agg(%1$I::text order by %1$I) from %2$s', attname, relation))
          from callers c, columns
          where has_column_privilege(c.role, relation, attname, 'select')
          union all
          select c::text || pg_temp.writes(c, relation)
          from callers c, relations
          where relkind <> 'v'
            and (has_any_column_privilege(c.role, relation, 'insert, update')
                 or has_table_privilege(c.role, relation, 'delete'))) behaviour (seen)
$$;

-- Null where the server refuses the change itself.
create function pg_temp.behaviour_after(change text) returns text language plpgsql as $$
declare
    answer text;
begin
    begin
        execute change;
    exception when others then
        return null;
    end;
    answer := pg_temp.behaviour();
    raise sqlstate 'UNDO1';
exception when sqlstate 'UNDO1' then
    return answer;
end $$;
