-- A trusted extension's script runs as a superuser, and so would the event triggers that it fires.
create function pg_catalog.countersign_twin_guard() returns event_trigger language plpgsql
set search_path = pg_catalog, pg_temp as $$
begin
    if not (select rolsuper from pg_roles where rolname = session_user) then
        raise insufficient_privilege using message = 'an extension cannot be changed where there are event triggers';
    end if;
end $$;
create event trigger countersign_twin_guard on ddl_command_start when tag in ('CREATE EXTENSION', 'ALTER EXTENSION')
execute function pg_catalog.countersign_twin_guard();
alter event trigger countersign_twin_guard enable always
