-- Policies in the shapes that a draft must restate, with rows to compare the two on.
create role drafted_app nologin;
grant drafted_app to migrator;

create table orgs (id integer primary key);
create table people (id bigint primary key, org integer not null references orgs, "Is Lead" boolean not null);
create table projects (id integer primary key, org integer not null references orgs, is_hidden boolean not null);
create table tasks (id integer primary key, project integer not null references projects, owner bigint references people);
create table shares (project integer references projects, person bigint references people);
create table "odd ""name"".x" (id integer primary key, org integer references orgs, tag text);
create table by_set (id integer primary key, project integer references projects);
create table by_array (id integer primary key, project integer references projects);
create table by_role (id integer primary key, reader name);
create table closed (id integer primary key);

create function me() returns bigint language plpgsql stable
    as $$ begin return nullif(current_setting('app.person', true), '')::bigint; end $$;
create function is_shared(project integer) returns boolean language sql stable strict security definer
    set search_path = public
    as $$ select exists (select from shares where shares.project = $1 and person = me()); -- the column hides the name
    $$;
create function shared() returns setof integer language sql stable security definer
    begin atomic select project from shares where person = me(); end;
create function visible() returns integer[] language sql stable as $$ select array_agg(id) from projects $$;
create function is_anothers(out answer boolean, number integer) language sql stable as $$ select number <> me() $$;

create view open_tasks with (security_invoker) as select id, project, owner as assignee from tasks where id > 2;
create view all_projects as select id from projects;

grant select on orgs, people, projects, "odd ""name"".x", by_set, by_array, by_role, closed, all_projects to drafted_app;
grant select, insert, update (owner), delete on tasks to drafted_app;
grant select, delete on open_tasks to drafted_app;

alter table people enable row level security;
create policy self on people using (id = me());
alter table projects enable row level security;
create policy own on projects using (org = current_setting('app.org')::integer);
create policy lent on projects for select using (is_shared(id));
create policy unhidden on projects as restrictive using (not is_hidden or (select "Is Lead" from people));
alter table tasks enable row level security;
create policy reading on tasks for select using (project in (select id from only projects));
create policy adding on tasks for insert with check (owner = me());
create policy handing_over on tasks for update using (owner = me()) with check (true);
create policy removing on tasks for delete using (owner = me());
alter table "odd ""name"".x" enable row level security;
create policy own on "odd ""name"".x" using (org = current_setting('app.org')::integer and tag <> e':me \\ "\n');
alter table by_set enable row level security;
create policy lent on by_set using (project in (select shared()) or project + 1 in (select * from shared()));
alter table by_array enable row level security;
create policy seen on by_array using (project = any (visible()) and is_anothers(project));
alter table by_role enable row level security;
create policy named on by_role using (reader = current_user);
alter table closed enable row level security;

insert into orgs values (1), (2);
insert into people select n, 1 + n % 2, n > 2 from generate_series(1, 4) n;
insert into projects select n, 1 + n % 2, n > 4 from generate_series(1, 6) n;
insert into tasks select n, 1 + n % 6, 1 + n % 4 from generate_series(1, 12) n;
insert into shares values (2, 1), (5, 2), (3, 4);
insert into "odd ""name"".x" values (1, 1, 'a'), (2, 2, 'b'), (3, 2, e':me \\ "\n');
insert into by_set select n, n from generate_series(1, 6) n;
insert into by_array select n, n from generate_series(1, 6) n;
insert into by_role values (1, 'drafted_app'), (2, 'migrator');
insert into closed values (1);
