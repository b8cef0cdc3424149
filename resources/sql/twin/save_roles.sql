drop table if exists saved_roles, saved_members;
create table saved_roles as table pg_authid;
create table saved_members as table pg_auth_members
