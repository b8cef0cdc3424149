-- Writing the catalogs undoes every kind of change at once, also those that a rehearsal made to its own roles, and
-- keeps the numbers by which the template knows its owners. No database may still depend on a role that goes.
delete from pg_db_role_setting;
delete from pg_shdepend where classid = 'pg_auth_members'::regclass;
delete from pg_auth_members m where m::text not in (select s::text from saved_members s);
delete from pg_authid r where r::text not in (select s::text from saved_roles s);
insert into pg_authid select * from saved_roles where oid not in (select oid from pg_authid);
insert into pg_auth_members select * from saved_members s where s::text not in (select m::text from pg_auth_members m)
