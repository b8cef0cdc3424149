-- Lets a role manage the policies, or drop the triggers, of the tables that table_grants.sql found. It is a member of
-- their owners for the length of one such command, which is refused if it touched another of their tables. Being in
-- the database, this also serves DO blocks and migration tools. The function's owner is no superuser.
create function pg_catalog.countersign_twin_lend() returns event_trigger language plpgsql security definer
set search_path = pg_catalog, pg_temp as $$
declare
    actor name := nullif(current_setting('role'), 'none');
    grants jsonb := current_setting('countersign_twin.table_grants');
    wanted text := case tg_tag when 'DROP TRIGGER' then 'trigger' else 'policy' end;
    lender oid := quote_ident(current_user)::regrole;
    loan record;
    touched oid[];
    commented oid[];
    refused name;
begin
    if actor is null or (tg_tag = 'COMMENT' and current_query() !~* '\mon\s+policy\M') then
        return;
    elsif tg_event = 'ddl_command_start' then
        for loan in
            select distinct g.owner, g.role from jsonb_to_recordset(grants) g (kind text, role name, owner name)
            where g.kind = wanted and pg_has_role(actor, g.role, 'usage') and not pg_has_role(actor, g.owner, 'usage')
              and not pg_has_role(g.owner, g.role, 'member')
        loop
            execute format('grant %I to %I', loan.owner, loan.role);
        end loop;
        return;
    elsif tg_event = 'sql_drop' then
        select array_agg(c.oid) into touched
        from pg_event_trigger_dropped_objects() d
        join pg_namespace n on n.nspname = d.address_names[1]
        join pg_class c on (c.relnamespace, c.relname) = (n.oid, d.address_names[2])
        where d.original;
    else
        select array_agg(p.polrelid), array_agg(d.objid) filter (where p.oid is null) into touched, commented
        from pg_event_trigger_ddl_commands() d
        left join pg_policy p on (p.tableoid, p.oid) = (d.classid, d.objid);
    end if;

    select c.relname into refused
    from pg_class c
    join pg_namespace n on n.oid = c.relnamespace
    join pg_auth_members m on (m.roleid, m.grantor) = (c.relowner, lender)
    where c.oid = any (commented)
       or c.oid = any (touched)
          and not grants @> jsonb_build_array(jsonb_build_object('kind', wanted, 'role', pg_get_userbyid(m.member),
                                                                 'schema', n.nspname, 'name', c.relname));
    if refused is not null then
        raise insufficient_privilege using message = 'must be owner of table ' || refused;
    end if;
    for loan in select roleid, member from pg_auth_members where grantor = lender and tg_event = 'ddl_command_end' loop
        execute format('revoke %s from %s', loan.roleid::regrole, loan.member::regrole);
    end loop;
end $$;

create event trigger countersign_twin_lend on ddl_command_start
when tag in ('CREATE POLICY', 'ALTER POLICY', 'DROP POLICY', 'DROP TRIGGER', 'COMMENT')
execute function pg_catalog.countersign_twin_lend();
create event trigger countersign_twin_check_drop on sql_drop
when tag in ('DROP POLICY', 'DROP TRIGGER')
execute function pg_catalog.countersign_twin_lend();
create event trigger countersign_twin_take_back on ddl_command_end
when tag in ('CREATE POLICY', 'ALTER POLICY', 'DROP POLICY', 'DROP TRIGGER', 'COMMENT')
execute function pg_catalog.countersign_twin_lend()
