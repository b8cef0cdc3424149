-- The roles of a hosted Supabase project. The gate logs in as `migrator`, which is no superuser.
create role anon nologin;
create role authenticated nologin;
create role service_role nologin bypassrls;
create role migrator login bypassrls in role anon, authenticated, service_role;
