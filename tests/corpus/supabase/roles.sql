-- The roles of a hosted Supabase project. Run once, as the cluster's first superuser, `supabase_admin`.
create role anon nologin;
create role authenticated nologin;
create role service_role nologin bypassrls;
create role authenticator login noinherit;
grant anon, authenticated, service_role to authenticator;

create role supabase_auth_admin login noinherit createrole;
create role supabase_storage_admin login noinherit createrole;
create role supabase_functions_admin login noinherit createrole;
create role supabase_realtime_admin nologin noinherit;
create role supabase_replication_admin login replication;
create role supabase_read_only_user login bypassrls in role pg_read_all_data;
create role dashboard_user nologin createdb createrole replication;
create role pgbouncer login;
grant authenticator to supabase_storage_admin;

-- The login that the gate holds.
create role postgres login password 'postgres' createdb createrole replication bypassrls;
grant anon, authenticated, service_role, authenticator, pg_monitor, pg_read_all_data, pg_signal_backend
    to postgres with admin option;
grant supabase_functions_admin to postgres;

alter role postgres set search_path = "$user", public, extensions;
alter role supabase_auth_admin set search_path = auth;
alter role supabase_storage_admin set search_path = storage;
alter role anon set statement_timeout = '3s';
alter role authenticated set statement_timeout = '8s';
