-- The platform's extensions, as the catalog and pg_dump show them: a row of pg_extension and its members. No control
-- file exists, so no other server can install them. The bodies keep the real signatures and only write to tables.
create procedure pg_temp.enrol(extension name, version text, home regnamespace, members regnamespace)
language plpgsql as $$
declare
    id oid := pg_nextoid('pg_extension', 'oid', 'pg_extension_oid_index');
    member text;
begin
    insert into pg_extension values (id, extension, current_user::regrole, home, false, version);
    if home <> 'pg_catalog'::regnamespace then
        insert into pg_depend values ('pg_extension'::regclass, id, 0, 'pg_namespace'::regclass, home, 0, 'n');
    end if;
    for member in
        select 'schema ' || members where members <> home
        union all
        select case relkind when 'v' then 'view ' when 'S' then 'sequence ' else 'table ' end || oid::regclass
        from pg_class where relnamespace = members and relkind in ('r', 'v', 'S')
        union all
        select 'function ' || oid::regprocedure from pg_proc where pronamespace = members
    loop
        execute format('alter extension %I add %s', extension, member);
    end loop;
end $$;

create schema net;
create unlogged table net.http_request_queue (
    id bigserial,
    method text not null,
    url text not null,
    headers jsonb,
    body bytea,
    timeout_milliseconds integer not null
);
create unlogged table net._http_response (
    id bigint,
    status_code integer,
    content_type text,
    headers jsonb,
    content text,
    timed_out boolean,
    error_msg text,
    created timestamptz not null default now()
);
create function net.http_get(url text, params jsonb default '{}', headers jsonb default '{}',
                             timeout_milliseconds integer default 5000) returns bigint language sql as $$
    insert into net.http_request_queue values (default, 'GET', $1, $3, null, $4) returning id $$;
create function net.http_post(url text, body jsonb default '{}', params jsonb default '{}',
                              headers jsonb default '{"Content-Type": "application/json"}',
                              timeout_milliseconds integer default 5000) returns bigint language sql as $$
    insert into net.http_request_queue values (default, 'POST', $1, $4, convert_to($2::text, 'UTF8'), $5)
    returning id $$;
create function net.http_delete(url text, params jsonb default '{}', headers jsonb default '{}',
                                timeout_milliseconds integer default 5000) returns bigint language sql as $$
    insert into net.http_request_queue values (default, 'DELETE', $1, $3, null, $4) returning id $$;
grant usage on schema net to public;
grant all on all tables in schema net to public;
grant all on all sequences in schema net to public;
call pg_temp.enrol('pg_net', '0.19.5', 'extensions', 'net');
grant usage on schema net to supabase_functions_admin, postgres, anon, authenticated, service_role;

-- Base64 takes the place of the cipher.
create schema vault;
create table vault.secrets (
    id uuid primary key default gen_random_uuid(),
    name text,
    description text not null default '',
    secret text not null,
    key_id uuid,
    nonce bytea,
    created_at timestamptz not null default now(),
    updated_at timestamptz not null default now()
);
create unique index secrets_name_idx on vault.secrets (name) where name is not null;
create function vault._crypto_aead_det_decrypt(message bytea, additional bytea, key_id bigint,
                                               context bytea default 'pgsodium', nonce bytea default null)
    returns bytea language sql immutable as $$ select message $$;
create view vault.decrypted_secrets as
    select id, name, description, secret,
           convert_from(vault._crypto_aead_det_decrypt(decode(secret, 'base64'), uuid_send(id), 0), 'UTF8')
               as decrypted_secret,
           key_id, nonce, created_at, updated_at
    from vault.secrets;
create function vault.create_secret(new_secret text, new_name text default null, new_description text default '',
                                    new_key_id uuid default null) returns uuid
    language sql security definer set search_path = '' as $$
    insert into vault.secrets (secret, name, description)
    values (encode(convert_to(new_secret, 'UTF8'), 'base64'), new_name, new_description) returning id $$;
create function vault.update_secret(secret_id uuid, new_secret text default null, new_name text default null,
                                    new_description text default null, new_key_id uuid default null) returns void
    language sql security definer set search_path = '' as $$
    update vault.secrets
    set secret = coalesce(encode(convert_to(new_secret, 'UTF8'), 'base64'), secret),
        name = coalesce(new_name, name),
        description = coalesce(new_description, description)
    where id = secret_id $$;
revoke all on all functions in schema vault from public;
call pg_temp.enrol('supabase_vault', '0.3.1', 'vault', 'vault');
grant usage on schema vault to postgres, service_role;
grant select, delete on vault.secrets, vault.decrypted_secrets to postgres, service_role;
grant execute on all functions in schema vault to postgres, service_role;

create schema cron;
create table cron.job (
    jobid bigserial primary key,
    schedule text not null,
    command text not null,
    nodename text not null default 'localhost',
    nodeport integer not null default 5432,
    database text not null default current_database(),
    username text not null default session_user,
    active boolean not null default true,
    jobname text
);
create table cron.job_run_details (jobid bigint, runid bigserial primary key, command text, status text);
alter table cron.job enable row level security;
create policy cron_job_policy on cron.job using (username = current_user);
create function cron.schedule(job_name text, schedule text, command text) returns bigint
    language sql security definer as $$
    insert into cron.job (jobname, schedule, command) values ($1, $2, $3) returning jobid $$;
create function cron.schedule(schedule text, command text) returns bigint
    language sql as $$ select cron.schedule(null, $1, $2) $$;
create function cron.unschedule(job_id bigint) returns boolean
    language sql security definer as $$ delete from cron.job where jobid = $1 returning true $$;
create function cron.unschedule(job_name text) returns boolean
    language sql security definer as $$ delete from cron.job where jobname = $1 returning true $$;
grant select on cron.job to public;
call pg_temp.enrol('pg_cron', '1.6.4', 'pg_catalog', 'cron');
grant usage on schema cron to postgres with grant option;
grant all on cron.job_run_details to postgres;

create schema graphql;
create schema graphql_public;
create sequence graphql.seq_schema_version cycle;
create function graphql.increment_schema_version() returns event_trigger language plpgsql security definer as $$
begin
    perform pg_catalog.nextval('graphql.seq_schema_version');
end $$;
create function graphql.resolve(query text, variables jsonb default '{}', "operationName" text default null,
                                extensions jsonb default null) returns jsonb
    language sql as $$ select '{"data": null}'::jsonb $$;
create function graphql_public.graphql("operationName" text default null, query text default null,
                                       variables jsonb default null, extensions jsonb default null) returns jsonb
    language sql as $$ select graphql.resolve($2, coalesce($3, '{}'), $1, $4) $$;
call pg_temp.enrol('pg_graphql', '1.5.11', 'graphql', 'graphql');
create event trigger graphql_watch_ddl on ddl_command_end execute function graphql.increment_schema_version();
create event trigger graphql_watch_drop on sql_drop execute function graphql.increment_schema_version();
alter extension pg_graphql add event trigger graphql_watch_ddl;
alter extension pg_graphql add event trigger graphql_watch_drop;
alter extension pg_graphql add function graphql_public.graphql;
grant usage on schema graphql, graphql_public to postgres, anon, authenticated, service_role;
grant execute on all functions in schema graphql, graphql_public to postgres, anon, authenticated, service_role;
