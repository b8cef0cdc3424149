-- Database webhooks. A trigger passes the URL, the method, the headers, the parameters and the timeout.
create schema supabase_functions;
grant usage on schema supabase_functions to postgres, anon, authenticated, service_role;
grant all on schema supabase_functions to supabase_functions_admin;
set role supabase_functions_admin;

create table supabase_functions.hooks (
    id bigserial primary key,
    hook_table_id integer not null,
    hook_name text not null,
    created_at timestamptz not null default now(),
    request_id bigint
);
grant all on supabase_functions.hooks, supabase_functions.hooks_id_seq to postgres, anon, authenticated, service_role;

create function supabase_functions.http_request() returns trigger
language plpgsql security definer set search_path = supabase_functions as $$
declare
    sent bigint;
begin
    if tg_argv[1] = 'GET' then
        sent := net.http_get(tg_argv[0], tg_argv[3]::jsonb, tg_argv[2]::jsonb, coalesce(tg_argv[4]::integer, 1000));
    else
        sent := net.http_post(tg_argv[0],
                              jsonb_build_object('type', tg_op, 'schema', tg_table_schema, 'table', tg_table_name,
                                                 'record', new, 'old_record', old),
                              tg_argv[3]::jsonb, tg_argv[2]::jsonb, coalesce(tg_argv[4]::integer, 1000));
    end if;
    insert into supabase_functions.hooks (hook_table_id, hook_name, request_id) values (tg_relid, tg_name, sent);
    return new;
end $$;
revoke all on function supabase_functions.http_request from public;
grant execute on function supabase_functions.http_request to postgres, anon, authenticated, service_role;
reset role;

-- The platform's event triggers: two tell PostgREST of a new schema, and one opens pg_net when it is installed.
create function extensions.pgrst_ddl_watch() returns event_trigger language plpgsql as $$
begin
    if exists (select from pg_event_trigger_ddl_commands() where schema_name is distinct from 'pg_temp') then
        notify pgrst, 'reload schema';
    end if;
end $$;
create function extensions.pgrst_drop_watch() returns event_trigger language plpgsql as $$
begin
    if exists (select from pg_event_trigger_dropped_objects() where not is_temporary) then
        notify pgrst, 'reload schema';
    end if;
end $$;
create function extensions.grant_pg_net_access() returns event_trigger language plpgsql as $$
begin
    if exists (select from pg_event_trigger_ddl_commands() where object_identity = 'pg_net') then
        grant usage on schema net to supabase_functions_admin, postgres, anon, authenticated, service_role;
    end if;
end $$;
create event trigger pgrst_ddl_watch on ddl_command_end execute function extensions.pgrst_ddl_watch();
create event trigger pgrst_drop_watch on sql_drop execute function extensions.pgrst_drop_watch();
create event trigger issue_pg_net_access on ddl_command_end when tag in ('CREATE EXTENSION')
    execute function extensions.grant_pg_net_access();
