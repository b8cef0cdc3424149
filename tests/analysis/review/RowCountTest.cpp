#include "Trial.h"
#include "support/Registry.h"

using namespace countersign;

/// What a review says of a statement's rows, beside what the statement then really does.
class RowCountTest : public QObject {
    Q_OBJECT

private slots:
    void countsWhatReallyHappens_data();
    void countsWhatReallyHappens();
    void admitsWhatItCannotCount_data();
    void admitsWhatItCannotCount();

private:
    test::Database m_database;
};

namespace {

void addExact(const char* name, const char* sql, const char* rows, const char* setup = "")
{
    QTest::newRow(name) << QString(setup) << QString(sql) << QString(rows);
}

void addInexact(const char* name, const char* sql, const char* rows, bool isComplete, const char* setup = "")
{
    QTest::newRow(name) << QString(setup) << QString(sql) << QString(rows) << isComplete;
}

constexpr auto familySchema = "create table parent (id int); create table child () inherits (parent);"
                              "insert into parent values (1), (2); insert into child values (3), (4), (5)";
constexpr auto codesSchema = "create table codes (code int primary key, label text);"
                             "create table uses (code int unique references codes on update cascade);"
                             "create table deep (code int references uses (code) on update set null);"
                             "insert into codes select generate_series(1, 6); insert into uses values (1), (2), (3);"
                             "insert into deep values (1), (1), (2), (3)";
constexpr auto team8 = "public.comments delete 100; public.documents delete 20; public.memberships delete 5; "
                       "public.teams delete 1";

void addUpdatesAndDeletes()
{
    addExact("delete", "delete from notes where id <= 7", "public.notes delete 7");
    addExact("delete all", "delete from notes returning *", "public.notes delete 2000");
    addExact("no row", "delete from teams where id = 99", "");
    addExact("alias", "update notes as n set body = 'x' where n.id < 4", "public.notes update 3");
    addExact("qualified column", "delete from notes where public.notes.id = 1", "public.notes delete 1");
    addExact("join counts a row once", "delete from notes n using teams t, documents d where n.id <= t.id",
             "public.notes delete 8");
    addExact("update from",
             "update documents d set title = t.name from teams t join memberships m on m.team_id = t.id "
             "where t.id = d.team_id and t.id = 2",
             "public.documents update 20");
    addExact("cte",
             "with old as (select id from notes where id > 1990) delete from notes using old where old.id = notes.id",
             "public.notes delete 10");
    addExact(
        "recursive cte",
        "with recursive n(i) as (select 1 union all select i + 1 from n where i < 5) search depth first by i set o "
        "delete from notes where id in (select i from n)",
        "public.notes delete 5");
    addExact("cte named as the target", "with notes as (select 1 as id) delete from notes where id < 10",
             "public.notes delete 9");
    addExact("inheritance", "delete from parent where id > 1", "public.parent delete 4", familySchema);
    addExact("only", "update only parent set id = 0", "public.parent update 2", familySchema);
    addExact("partitions", "delete from private.events where id > 200", "private.events delete 300");
    addExact("one partition", "delete from private.events_2025", "private.events_2025 delete 213");
    addExact("rows move between partitions", "update private.events set at = '2026-05-05' where id <= 10",
             "private.events update 10");
    addExact("view", "delete from private.queued_jobs", "private.jobs delete 10");
    addExact("stable function", "delete from notes where private.team_name(id) is not null", "public.notes delete 8");
    addExact("execute without types",
             "prepare p as delete from notes where id <= $1 and body <> $2; execute p(3, 'Note 1')",
             "public.notes delete 2");
    addExact("explain analyze", "explain (analyze, costs off) delete from notes where id < 3", "public.notes delete 2");
    addExact("execute", "prepare p(bigint) as delete from notes where id <= $1; execute p(2.6)",
             "public.notes delete 3");
}

void addAwkwardTexts()
{
    addExact("comments", "delete /* where false */ from notes where id = 1 -- ) or true", "public.notes delete 1");
    addExact("strings",
             "update notes set body = ') from teams where', is_public = true where body <> $$) --$$ and id < 3",
             "public.notes update 2");
    addExact("is distinct from", "update notes set is_public = id is distinct from 1 where id < 3",
             "public.notes update 2");
    addExact("or binds inside", "delete from notes using teams t where notes.id = 1 or notes.id = 2",
             "public.notes delete 2");
    addExact("keywords as names", R"(update set set "where" = 2 where set.where = 1 and set.returning is null)",
             "public.set update 1",
             R"(create table set ("where" int, "returning" int); insert into set values (1), (5))");
    addExact("quoted names", R"(delete from "O""dd; T" "a b" where "a b"."I d" = 1)", R"(public."O""dd; T" delete 1)",
             R"(create table "O""dd; T" ("I d" int); insert into "O""dd; T" values (1), (2))");
    addExact("operators on the search path", "delete from teams where id < 9 and id > 7", team8,
             "create function public.never(oid, oid) returns bool language sql as 'select false';"
             "create operator public.= (leftarg = oid, rightarg = oid, function = public.never);"
             "set local search_path = public, pg_catalog");
}

void addForeignKeys()
{
    addExact("cascade", "delete from teams where id = 8", team8);
    addExact("set null", "delete from auth.users where email = 'user3@example.com'",
             "auth.users delete 1; public.comments update 20; public.memberships delete 1; public.notes delete 50; "
             "public.profiles delete 1");
    addExact(
        "cascade through a view", "delete from crews where number = 8", team8,
        "create view squads as select name, id as n from teams; create view crews as select n as number from squads");
    addExact("set default", "delete from kinds where id = 2", "public.kinds delete 1; public.things update 2",
             "create table kinds (id int primary key); insert into kinds values (1), (2);"
             "create table things (kind int default 1 references kinds on delete set default);"
             "insert into things values (1), (2), (2)");
    addExact("tree", "delete from tree where id = 2", "public.tree delete 15",
             "create table tree (id int primary key, up int references tree on delete cascade);"
             "insert into tree select n, nullif(n / 2, 0) from generate_series(1, 31) n");
    addExact("cycle", "delete from a where id = 1", "public.a delete 2; public.b delete 2",
             "create table a (id int primary key, b int); create table b (id int primary key, a int);"
             "insert into a values (1, 2), (2, 1), (3, 3); insert into b values (1, 1), (2, 2), (3, 3);"
             "alter table a add foreign key (b) references b on delete cascade;"
             "alter table b add foreign key (a) references a on delete cascade");
    addExact(
        "partitions on both sides", "delete from p1 where id < 3", "public.c delete 2; public.p1 delete 2",
        "create table p (id int, k int, primary key (id, k)) partition by list (k);"
        "create table p1 partition of p for values in (1); create table p2 partition of p default;"
        "create table c (id int, k int, foreign key (id, k) references p on delete cascade) partition by list (id);"
        "create table c1 partition of c for values in (1); create table c2 partition of c default;"
        "insert into p values (1, 1), (2, 1), (3, 1), (1, 2); insert into c table p");
    addExact("changed keys", "update codes set code = case when code < 3 then code + 10 else code end",
             "public.codes update 6; public.deep update 3; public.uses update 2", codesSchema);
    addExact("other columns", "update codes set label = 'x'", "public.codes update 6", codesSchema);
}

void addInsertsAndCompounds()
{
    addExact("new bare table", "create table public.t (n int); insert into public.t values (1), (2)",
             "public.t insert 2");
    addExact("values", "insert into teams (name) values ('a'), (upper('b')), ('c')", "public.teams insert 3");
    addExact("defaults and sequences",
             "insert into teams values (default, 'a'), (nextval('private.invoice_numbers'), 'b')",
             "public.teams insert 2");
    addExact("default keyword", "insert into teams values (default, 'a')", "public.teams insert 1");
    addExact("default values", "insert into parent default values", "public.parent insert 1", familySchema);
    addExact("one row of a set", "insert into parent values (generate_series(1, 4))", "public.parent insert 4",
             familySchema);
    addExact("insert select", "insert into teams as t (name) (select title from documents limit 9) returning id",
             "public.teams insert 9");
    addExact(
        "rows are moved",
        "with gone as (delete from notes where id < 5 returning body) insert into teams (name) select body from gone",
        "public.notes delete 4; public.teams insert 4");
    addExact("cte of a select",
             "with u as (update notes set body = '' where id < 3 returning 1) select count(*) from u",
             "public.notes update 2");
    addExact("merge",
             "merge into private.jobs j using generate_series(26, 35) n on j.id = n "
             "when matched and case when n > 29 then true end then delete when matched and n = 26 then do nothing "
             "when matched then update set state = 'x' when not matched and n < 35 then insert (state) values ('new')",
             "private.jobs delete 2; private.jobs insert 3; private.jobs update 3");
    addExact("independent statements",
             "delete from notes where id < 3; update teams set name = ''; delete from private.jobs",
             "private.jobs delete 31; public.notes delete 2; public.teams update 8");
}

void addUpserts()
{
    constexpr auto pairsSchema =
        "create table pairs (a int, b varchar(9), n int default 0, at timestamptz, "
        "constraint one unique (a, b)); insert into pairs values (1, 'x'), (2, 'x'), (3, null)";
    addExact(
        "upsert",
        "insert into teams values (7, 'a'), (8, 'b'), (9, 'c') on conflict (id) do update set name = excluded.name",
        "public.teams insert 1; public.teams update 2");
    addExact("do nothing", "insert into teams values (8, 'b'), (9, 'c'), (9, 'd') on conflict do nothing",
             "public.teams insert 1");
    addExact("upsert of a query with a condition",
             "insert into teams as t (name, id) select 'Team ' || n % 7, n from generate_series(5, 12) n "
             "on conflict (id) do update set id = excluded.id, name = excluded.name where t.name <> excluded.name",
             "public.teams insert 4; public.teams update 2");
    addExact("null keys never conflict",
             "insert into pairs values (1, 'x'), (3, null), (3, null) on conflict (b, a) do update set n = pairs.n + 1",
             "public.pairs insert 2; public.pairs update 1", pairsSchema);
    addExact("upsert with the clock and a default",
             "insert into pairs values (1, 'x', default, now()), (1, 'y', 1, now()) "
             "on conflict on constraint one do update set at = excluded.at, n = excluded.n",
             "public.pairs insert 1; public.pairs update 1", pairsSchema);
    addExact("upsert into partitions", "insert into p values (1), (2), (3) on conflict (id) do nothing",
             "public.p insert 2",
             "create table p (id int primary key) partition by list (id); create table p1 partition of p default;"
             "insert into p values (2)");
}

void addDiscards()
{
    addExact("drop", "drop table notes, comments", "public.comments delete 800; public.notes delete 2000");
    addExact("drop leaves referring rows", "drop table teams cascade", "public.teams delete 8");
    addExact("drop partitioned", "drop table private.events", "private.events delete 500");
    addExact("drop parent", "drop table parent cascade", "public.child delete 3; public.parent delete 2", familySchema);
    addExact("drop materialized view", "drop materialized view private.job_totals", "private.job_totals delete 3");
    addExact("drop unpopulated", "drop materialized view m", "", "create materialized view m as select 1 with no data");
    addExact("drop schema", "drop schema auth cascade", "auth.users delete 40");
    addExact("drop view", "drop view v cascade", "public.m delete 8",
             "create view v as table teams; create materialized view m as table v");
    addExact("drop type", "drop type pair cascade", "public.pairs delete 1",
             "create type pair as (a int); create table pairs of pair; insert into pairs values (1)");
    addExact("drop function", "drop function private.format_cents(cents integer) cascade", "public.m delete 12",
             "create materialized view m as select private.format_cents(cents) from private.invoices");
    addExact("drop what is not there", "drop table if exists nothing", "");
    addExact("truncate", "truncate notes, private.events", "private.events delete 500; public.notes delete 2000");
    addExact("truncate only", "truncate only parent", "public.parent delete 2", familySchema);
    addExact("truncate cascade", "truncate documents cascade",
             "public.comments delete 800; public.documents delete 160");
    addExact("plain schema change", "create index on notes (body); alter table notes add column extra int", "");
}

} // namespace

void RowCountTest::countsWhatReallyHappens_data()
{
    QTest::addColumn<QString>("setup");
    QTest::addColumn<QString>("sql");
    QTest::addColumn<QString>("rows");
    addUpdatesAndDeletes();
    addAwkwardTexts();
    addForeignKeys();
    addInsertsAndCompounds();
    addUpserts();
    addDiscards();
}

void RowCountTest::countsWhatReallyHappens()
{
    QFETCH(QString, setup);
    QFETCH(QString, sql);
    QFETCH(QString, rows);
    test::Trial trial(m_database, setup.toStdString());

    const auto evidence = trial.review(sql.toStdString());
    QCOMPARE(test::describe(evidence.impact.rows), rows);
    QVERIFY2(evidence.impact.rowsAreComplete, qPrintable(test::notesOf(evidence)));
    QVERIFY2(!test::notesOf(evidence).contains("no sample"), qPrintable(test::notesOf(evidence)));
    QCOMPARE(test::describe(trial.run(sql.toStdString()).rows), rows);
}

void RowCountTest::admitsWhatItCannotCount_data()
{
    QTest::addColumn<QString>("setup");
    QTest::addColumn<QString>("sql");
    QTest::addColumn<QString>("rows");
    QTest::addColumn<bool>("isComplete");
    constexpr auto asUser = "set local role authenticated";

    addInexact("volatile", "delete from notes where random() < 2", "public.notes delete ~2000", true);
    addInexact("volatile behind a false label", "delete from notes where dice() < 2", "public.notes delete ~2000", true,
               "create function dice() returns float8 language sql immutable as 'select random()'");
    addInexact("row security", "delete from notes where is_public", "public.notes delete ~80", true, asUser);
    addInexact("row security hides all", "delete from notes where not is_public", "public.notes delete ?", true,
               asUser);
    addInexact("trigger that reads", "update private.preferences set value = ''", "private.preferences update ~1",
               true);
    addInexact("trigger behind a cascade", "delete from documents where id = 1",
               "public.comments delete ~5; public.documents delete 1", false,
               "create trigger t after delete on comments execute function private.cancel_jobs()");
    addInexact("rule", "insert into private.inbox values ('x')", "private.inbox insert ~1", false);
    addInexact("writing default", "insert into t default values", "public.t insert ~1", false,
               "create table t (n bigint default private.purge_jobs())");
    addInexact("writing predicate", "delete from notes where id = private.job_count()", "public.notes delete ?", false);
    addInexact("writing value", "update notes set id = private.job_count() where id = 1", "public.notes update 1",
               false);
    addInexact("earlier write", "update notes set is_public = true; delete from notes where is_public",
               "public.notes delete ~80; public.notes update 2000", true);
    addInexact("earlier write to a source",
               "insert into teams (name) values (''); delete from notes where id in (select id from teams)",
               "public.notes delete ~8; public.teams insert 1", true);
    addInexact("earlier write before a drop", "insert into teams (name) values (''); drop table teams cascade",
               "public.teams delete ~8; public.teams insert 1", true);
    addInexact("earlier rename", "alter table notes rename to old; drop table old", "", false);
    addInexact("earlier search path", "set search_path = private; delete from jobs", "private.jobs delete ?", false);
    addInexact("new table with a check",
               "create table public.t (n int check (n > 0)); insert into public.t values (1), (2)",
               "public.t insert ~2", false);
    addInexact("one key twice", "insert into teams values (8, 'a'), (8, 'b') on conflict (id) do update set name = ''",
               "public.teams insert ~0; public.teams update ~1", true);
    addInexact("upsert that moves keys", "insert into t values (1), (2) on conflict (n) do update set n = 2",
               "public.t insert ~1; public.t update ~1", true,
               "create table t (n int unique); insert into t values (1)");
    addInexact("two arbiters", "insert into teams values (9, 'Team 1') on conflict do nothing",
               "public.teams insert ~1", true, "create unique index on teams (name)");
    addInexact("partial arbiter", "insert into teams values (9, 'Team 1') on conflict (name) where id > 5 do nothing",
               "public.teams insert ~0", true, "create unique index on teams (name) where id > 5");
    addInexact("default key", "insert into teams (name) values ('a') on conflict (id) do nothing",
               "public.teams insert ~1", true);
    addInexact("condition on a default",
               "insert into t (a) values (1), (2) on conflict (a) do update set b = 1 where excluded.b > 0",
               "public.t insert 2; public.t update ~2", true, "create table t (a int unique, b int default 4)");
    addInexact("upsert after a write", "delete from t; insert into t values (1) on conflict do nothing",
               "public.t delete 1; public.t insert ~0", true,
               "create table t (n int unique); insert into t values (1)");
    addInexact("returned rows",
               "with u as (update teams set name = '' returning id) delete from notes where id in (table u)",
               "public.notes delete ?; public.teams update 8", true);
    addInexact("overlapping parts", "with d as (delete from notes where id < 3) delete from notes where id < 4",
               "public.notes delete ~5", true);
    addInexact("untyped argument", "prepare p as delete from notes where id <= $1; execute p(2.6)",
               "public.notes delete ~2", true);
    addInexact("cascade under row security", "delete from lists", "public.lists delete 1; public.notes delete ~2000",
               true,
               "create table lists as select 1 id; alter table lists add primary key (id);"
               "alter table notes add list int default 1 references lists on delete cascade; analyze lists;"
               "set local role anon");
    addInexact("view with a trigger", "delete from v", "public.v delete ~8", false,
               "create view v as table teams;"
               "create trigger t instead of delete on v for each row execute function private.cancel_jobs()");
    addInexact("writing operator", "update notes set is_public = 'a' operator(private.=~=) body where id = 1",
               "public.notes update 1", false);
    addInexact("inserting operator", "delete from notes where id = 1 returning ## id", "public.notes delete 1", false,
               "create function log(bigint) returns bigint language sql as $$insert into teams (name) values ('') "
               "returning id$$;"
               "create operator ## (rightarg = bigint, function = public.log)");
    addInexact("drop column", "alter table teams drop column name cascade", "public.m delete 8; public.teams update 8",
               true, "create materialized view m as select name from teams");
    addInexact("drop what is not there", "drop table nothing", "", false);
    addInexact("cursor", "delete from notes where current of c", "public.notes delete ?", true);
    addInexact("failing predicate", "delete from documents where 1 / (id - 1) = 0",
               "public.comments delete ?; public.documents delete ?", true);
    addInexact("copy in", "copy teams from stdin", "public.teams insert ?", true);
    addInexact("block", "do 'begin delete from notes; end'", "", false);
    addInexact("function", "select private.purge_jobs()", "", false);
    addInexact("new table from a query", "create table t as table notes", "", false);
}

void RowCountTest::admitsWhatItCannotCount()
{
    QFETCH(QString, setup);
    QFETCH(QString, sql);
    QFETCH(QString, rows);
    QFETCH(bool, isComplete);

    const auto evidence = test::Trial(m_database, setup.toStdString()).review(sql.toStdString());
    QCOMPARE(test::describe(evidence.impact.rows), rows);
    QVERIFY2(evidence.impact.rowsAreComplete == isComplete, qPrintable(test::notesOf(evidence)));
    QVERIFY(isComplete || !evidence.impact.notes.empty());
    for (const auto& change : evidence.impact.rows) {
        QCOMPARE(change.note.empty(), change.basis == model::Basis::Counted);
    }
}

COUNTERSIGN_TEST(RowCountTest)
#include "RowCountTest.moc"
