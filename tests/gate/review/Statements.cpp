#include "gate/review/Statements.h"

namespace countersign::test {

const std::string_view reviewedSchema = R"(
create table private.tree (id int primary key, up int references private.tree on delete cascade);
insert into private.tree select n, nullif(n / 2, 0) from generate_series(1, 31) n;

create table private.hens (id int primary key, egg int);
create table private.eggs (id int primary key, hen int references private.hens on delete cascade);
insert into private.hens values (1, 2), (2, 1), (3, 3);
insert into private.eggs values (1, 1), (2, 2), (3, 3);
alter table private.hens add foreign key (egg) references private.eggs on delete cascade;

create table private.kinds (id int primary key, label varchar(10));
create table private.things (kind int default 1 references private.kinds on delete set default on update cascade);
insert into private.kinds select n, 'Kind ' || n from generate_series(1, 4) n;
insert into private.things select 1 + n % 4 from generate_series(1, 20) n;

create schema archive;
create table archive.notes as select id, body from public.notes where id <= 30;
create materialized view archive.lengths as select length(body) from archive.notes;
analyze private.tree, private.hens, private.eggs, private.kinds, private.things, archive.notes)";

namespace {

using enum Foresight;

std::vector<ReviewedStatement> updatesAndDeletes()
{
    return {
        {"update", AllRows, "update notes set is_public = true where id % 7 = 0"},
        {"update of no row", AllRows, "update notes set body = '' where id < 0"},
        {"update with a join", AllRows,
         "update documents d set title = t.name from teams t join memberships m on m.team_id = t.id "
         "where t.id = d.team_id and t.id = 2"},
        {"update with bound values",
         AllRows,
         "update notes set body = $1 where id between $2 and $3",
         {"x", "10", "29"}},
        {"update of a view", AllRows, "update private.queued_jobs set state = 'running' where id < 12"},
        {"update of partitions", AllRows, "update private.events set kind = 'visit' where id % 2 = 0"},
        {"update that cascades", AllRows, "update private.kinds set id = id + 10 where id > 2"},
        {"update with a trigger", SomeRows, "update private.preferences set value = 'light'"},
        {"delete", AllRows, "delete from notes where id > 1950 returning id"},
        {"delete with a join", AllRows,
         "delete from comments c using documents d where d.id = c.document_id and d.id < 4"},
        {"delete with a bound value", AllRows, "delete from private.events where at < $1", {"2025-07-01"}},
        {"delete across partitions", AllRows, "delete from private.events where id between 200 and 230"},
        {"delete from a view", AllRows, "delete from private.queued_jobs where id > 20"},
        {"delete that cascades", AllRows, "delete from teams where id = 8"},
        {"delete that sets null", AllRows, "delete from auth.users where email = 'user3@example.com'"},
        {"delete that sets a default", AllRows, "delete from private.kinds where id = 2"},
        {"delete down a tree", AllRows, "delete from private.tree where id = 2"},
        {"delete around a cycle", AllRows, "delete from private.hens where id = 1"},
    };
}

std::vector<ReviewedStatement> insertsAndCompounds()
{
    return {
        {"insert", AllRows, "insert into teams (name) values ('Red'), ('Blue')"},
        {"insert of a query", AllRows,
         "insert into documents (team_id, title) select id, name from teams where id > 4"},
        {"insert with a trigger that writes", SomeRowsAndSomeLocks, "insert into private.deploys values ('1.0')"},
        {"upsert", AllRows,
         "insert into teams values (1, 'One'), (2, 'Two'), (50, 'Fifty') "
         "on conflict (id) do update set name = excluded.name"},
        {"upsert with a condition", AllRows,
         "insert into memberships as m select 1, id, 'admin' from auth.users "
         "on conflict (team_id, user_id) do update set role = excluded.role where m.role <> excluded.role"},
        {"upsert with bound values",
         AllRows,
         "insert into teams values ($1, $2) on conflict (id) do update set name = excluded.name",
         {"3", "Three"}},
        {"insert that skips conflicts", AllRows,
         "insert into teams values (1, 'Taken'), (60, 'Free'), (60, 'Twice') on conflict do nothing"},
        {"merge", AllRows,
         "merge into private.jobs j using generate_series(24, 36) n on j.id = n when matched and n > 29 then delete "
         "when matched then update set state = 'done' when not matched then insert (state) values ('new')"},
        {"rows moved by a CTE", AllRows,
         "with gone as (delete from notes where id <= 5 returning id, body) insert into archive.notes table gone"},
        {"two CTEs", AllRows,
         "with a as (update teams set name = upper(name) returning 1), "
         "b as (delete from private.invoices where cents > 10000 returning 1) select count(*) from a, b"},
        {"independent statements", AllRows, "delete from notes where id = 300; update profiles set is_staff = false"},
        {"dependent statements", SomeRows,
         "update notes set body = 'Old' where id between 400 and 410; delete from notes where body = 'Old'"},
        {"explain analyze", AllRows, "explain analyze delete from notes where id between 100 and 109"},
    };
}

std::vector<ReviewedStatement> schemaChanges()
{
    return {
        {"new column", AllRows, "alter table notes add column stars int not null default 0"},
        {"new column with a volatile default", AllRows,
         "alter table notes add column token uuid default gen_random_uuid()"},
        {"new generated column", AllRows,
         "alter table comments add size int generated always as (length(body)) stored"},
        {"wider integer", SomeRows, "alter table private.invoices alter cents type bigint"},
        {"longer string", SomeRows, "alter table private.kinds alter label type varchar(40)"},
        {"converted values", AllRows, "alter table private.invoices alter cents type numeric using cents / 100.0"},
        {"rewritten partitions", SomeRows, "alter table private.events alter kind type varchar(20)"},
        {"unlogged table", AllRows, "alter table private.things set unlogged"},
        {"storage parameter", AllRows, "alter table notes set (fillfactor = 80)"},
        {"not null", AllRows, "alter table private.things alter kind set not null"},
        {"check", AllRows, "alter table notes add constraint few_stars check (stars < 6) not valid"},
        {"validation", AllRows, "alter table notes validate constraint few_stars"},
        {"foreign key", AllRows, "alter table private.things add team bigint, add foreign key (team) references teams"},
        {"unique constraint", AllRows, "alter table teams add unique (name)"},
        {"index", AllRows, "create index notes_by_body on notes (body)"},
        {"index on partitions", AllRows, "create index on private.events (kind)"},
        {"cluster", AllRows, "cluster notes using notes_by_body"},
        {"dropped index", AllRows, "drop index notes_by_body"},
        {"concurrent index", AllRows, "create index concurrently on comments (author_id)", {}, true},
        {"vacuum full", AllRows, "vacuum full profiles", {}, true},
        {"new table", AllRows, "create table private.likes (note bigint references notes on delete cascade)"},
        {"policy", AllRows, "alter policy profiles_read on profiles using (not is_staff)"},
        {"renamed table", AllRows, "alter table private.tree rename to branches"},
    };
}

std::vector<ReviewedStatement> codeAndDiscards()
{
    return {
        {"block that alters", SomeRows, "do $$ begin alter table private.kinds alter id type bigint; end $$"},
        {"block that deletes", SomeRows, "do $$ begin delete from notes where id between 200 and 219; end $$"},
        {"procedure", SomeRows, "call private.archive_jobs()"},
        {"dropped column", AllRows, "alter table notes drop column stars"},
        {"truncate", AllRows, "truncate private.events"},
        {"truncate that cascades", AllRows, "truncate documents cascade"},
        {"drop", AllRows, "drop table private.invoices"},
        {"drop that cascades", AllRows, "drop table private.kinds cascade"},
        {"dropped schema", AllRows, "drop schema archive cascade"},
    };
}

} // namespace

std::vector<ReviewedStatement> reviewedStatements()
{
    std::vector<ReviewedStatement> statements;
    for (const auto& group : {updatesAndDeletes(), insertsAndCompounds(), schemaChanges(), codeAndDiscards()}) {
        statements.insert(statements.end(), group.begin(), group.end());
    }
    return statements;
}

} // namespace countersign::test
