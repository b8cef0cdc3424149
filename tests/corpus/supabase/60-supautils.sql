-- On the platform, the library supautils lets `postgres` manage policies and drop triggers on tables that it does not
-- own, and install some extensions that need a superuser. Here a pair of event triggers lends it the right for the
-- length of one such command. They are members of plpgsql, so pg_dump leaves them out and a twin gains nothing.
--
-- Unlike the library, they show in pg_event_trigger, serialise the transactions that use them, and allow a DROP on any
-- table of the three owners. An extension's members belong to `postgres`. Reserved roles and settings are not imitated.
create function pg_catalog.supautils_lend() returns event_trigger
language plpgsql security definer set search_path = pg_catalog as $$
begin
    if session_user <> 'postgres' then
        return;
    elsif tg_tag = 'CREATE EXTENSION' then
        alter role postgres superuser;
    else
        grant supabase_auth_admin, supabase_storage_admin, supabase_realtime_admin to postgres;
    end if;
end $$;

create function pg_catalog.supautils_take_back() returns event_trigger
language plpgsql security definer set search_path = pg_catalog as $$
declare
    refused text;
begin
    if session_user <> 'postgres' then
        return;
    elsif tg_tag = 'CREATE EXTENSION' then
        alter role postgres nosuperuser;
    else
        revoke supabase_auth_admin, supabase_storage_admin, supabase_realtime_admin from postgres;
    end if;

    select 'must be owner of table ' || c.relname into refused
    from pg_event_trigger_ddl_commands() command
    join pg_policy p on (p.tableoid, p.oid) = (command.classid, command.objid)
    join pg_class c on c.oid = p.polrelid
    where not pg_has_role('postgres', c.relowner, 'usage')
      and not current_setting('supautils.policy_grants')::jsonb -> 'postgres' ? c.oid::regclass::text
    union all
    select format('permission denied to create extension "%s"', e.extname)
    from pg_event_trigger_ddl_commands() command
    join pg_extension e on (e.tableoid, e.oid) = (command.classid, command.objid)
    join pg_available_extension_versions v on (v.name, v.version) = (e.extname, e.extversion)
    where not v.trusted and e.extname <> all (string_to_array(current_setting('supautils.privileged_extensions'), ', '));
    if refused is not null then
        raise insufficient_privilege using message = refused;
    end if;
end $$;

create event trigger supautils_lend on ddl_command_start
    when tag in ('CREATE POLICY', 'ALTER POLICY', 'DROP POLICY', 'DROP TRIGGER', 'CREATE EXTENSION')
    execute function pg_catalog.supautils_lend();
create event trigger supautils_take_back on ddl_command_end
    when tag in ('CREATE POLICY', 'ALTER POLICY', 'DROP POLICY', 'DROP TRIGGER', 'CREATE EXTENSION')
    execute function pg_catalog.supautils_take_back();
alter extension plpgsql add function pg_catalog.supautils_lend;
alter extension plpgsql add function pg_catalog.supautils_take_back;
alter extension plpgsql add event trigger supautils_lend;
alter extension plpgsql add event trigger supautils_take_back;
