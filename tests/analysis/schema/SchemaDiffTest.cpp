#include "schema/Diff.h"
#include "support/Postgres.h"
#include "support/Registry.h"

namespace countersign::test {

class SchemaDiffTest : public QObject {
    Q_OBJECT

    static constexpr auto setUp = "create schema s; grant usage on schema s to anon;"
                                  "create table s.a (id int primary key, note text);"
                                  "create table s.b (a int references s.a);"
                                  "create view s.v as select id from s.a;"
                                  "create type s.mood as enum ('calm');"
                                  "create function s.f() returns trigger language plpgsql as 'begin return new; end';"
                                  "create trigger t before insert on s.a for each row execute function s.f();"
                                  "create policy p on s.a using (id > 0);"
                                  "create table s.parted (id int) partition by range (id);"
                                  "create table s.part (id int);"
                                  "create materialized view s.m as select 1 as one";

    schema::Diff diffOf(const std::string& script, const std::string& settings = "select");
    static QString listed(const schema::Diff& diff);

    std::optional<Database> m_database;

private slots:
    void initTestCase();
    void cleanupTestCase() { m_database.reset(); }
    void listsWhatChanged_data();
    void listsWhatChanged();
    void showsATableWholeAroundItsChange();
    void digestsIgnoreTheSessionAndTheMoment();
    void digestsTellDefinitionsApart();
    void digestsSurviveARestore();
    void keepsPasswordsOut();
};

void SchemaDiffTest::initTestCase()
{
    m_database.emplace();
    m_database->execute(setUp);
}

schema::Diff SchemaDiffTest::diffOf(const std::string& script, const std::string& settings)
{
    postgres::Connection connection(m_database->superuserUrl());
    connection.query("begin");
    connection.query(settings);
    const auto before = schema::takePicture(connection);
    for (const auto& statement : QString::fromStdString(script).split(";;")) {
        connection.query(statement.toStdString());
    }
    connection.query("set local role anon");
    auto diff = schema::diffSince(*before, connection, {{.sql = script}});
    connection.query("rollback");
    return diff;
}

/// `+` creates, `~` alters, `-` drops, and `!` marks what is taken along.
QString SchemaDiffTest::listed(const schema::Diff& diff)
{
    QStringList entries;
    for (const auto& change : diff.changes) {
        entries << QString::fromStdString("+~-"[static_cast<int>(change.action)] + change.kind + " " + change.name +
                                          (change.isTakenAlong ? "!" : ""));
    }
    entries.sort();
    return entries.join("; ");
}

void SchemaDiffTest::listsWhatChanged_data()
{
    QTest::addColumn<QString>("script");
    QTest::addColumn<QString>("changes");
    QTest::addColumn<QString>("text");
    const auto row = [](const char* script, const char* changes, const char* text = "") {
        QTest::newRow(script) << script << changes << text;
    };
    row("create table s.n (id int generated always as identity primary key)",
        "+constraint n_pkey on s.n; +sequence s.n_id_seq; +table s.n",
        "+    id integer GENERATED ALWAYS AS IDENTITY NOT NULL,");
    row("alter table s.a add twice int generated always as (id * 2) stored", "+column twice on s.a", "(id * 2) STORED");
    row("alter table s.a alter note set default 'x'", "~column note on s.a", "+    note text DEFAULT 'x'::text,");
    row("alter table s.a alter note set not null", "~column note on s.a", "+    note text NOT NULL,");
    row("alter table s.a alter note set (n_distinct = 5)", "~column note on s.a", "SET (n_distinct=5)");
    row("alter table s.a drop note;; alter table s.a add note text", "+column note on s.a; -column note on s.a");
    row("alter table s.a rename note to remark", "~column remark on s.a", "-    note text,\n+    remark text,");
    row("alter table s.a rename to c", "~table s.c", "--- table s.a\n+++ table s.c\n");
    row("drop table s.part;; create table s.part (id int)", "+table s.part; -table s.part");
    row("drop table s.a cascade", "-constraint a_pkey on s.a; -constraint b_a_fkey on s.b!; -policy p on s.a; "
                                  "-table s.a; -trigger t on s.a; -view s.v!");
    row("drop function s.f cascade", "-function s.f(); -grant to PUBLIC on function s.f(); -trigger t on s.a!");
    row("alter table s.b drop constraint b_a_fkey", "-constraint b_a_fkey on s.b", "REFERENCES s.a(id)");
    row("create index i on s.a (lower(note))", "+index s.i", "+CREATE INDEX i ON s.a USING btree (lower(note));");
    row("alter view s.v set (security_invoker = on)", "~view s.v", "+WITH (security_invoker=on)");
    row("create or replace view s.v as select id from s.a where id > 1", "~view s.v", "id > 1");
    row("alter function s.f security definer", "~function s.f()", "+ SECURITY DEFINER");
    row("alter table s.a disable trigger t", "~trigger t on s.a", "+ALTER TABLE s.a DISABLE TRIGGER t;");
    row("alter table s.b disable trigger all", "+trigger \"RI_FKey_check_ins\" of b_a_fkey on s.b; "
                                               "+trigger \"RI_FKey_check_upd\" of b_a_fkey on s.b");
    row("create rule r as on delete to s.b do instead nothing", "+rule r on s.b", "DO INSTEAD NOTHING");
    row("alter type s.mood add value 'wild'", "~type s.mood", "+    'wild',");
    row("create type s.pair as (x int)", "+type s.pair", "+    x integer,");
    row("create domain s.d int check (value > 0)", "+constraint d_check on s.d; +domain s.d", "CHECK (VALUE > 0)");
    row("alter policy p on s.a using (true)", "~policy p on s.a", "-    USING (id > 0);\n+    USING (true);");
    row("drop policy p on s.a;; create policy p on s.a using (id > 0)", "");
    row("alter table s.a enable row level security", "+row security on s.a", "+ALTER TABLE s.a ENABLE ROW LEVEL");
    row("grant select, insert on s.a to anon", "+grant to anon on s.a", "+GRANT INSERT, SELECT ON s.a TO anon;");
    row("grant update (note) on s.a to anon", "+grant to anon on note on s.a", "GRANT UPDATE (note) ON s.a TO anon");
    row("revoke usage on schema s from anon", "-grant to anon on schema s");
    row("revoke delete on s.a from migrator", "+revocation from migrator on s.a");
    row("alter default privileges for role migrator in schema s grant select on tables to anon",
        "+default privileges tables of migrator IN SCHEMA s", "GRANT SELECT ON TABLES TO anon");
    row("alter table s.b owner to anon", "~owner of table s.b", "+ALTER TABLE s.b OWNER TO anon;");
    row("create role diffed login in role anon",
        "+membership diffed in anon; +role attribute LOGIN of diffed; +role diffed");
    row("alter role anon set work_mem = '1MB'", "+settings ROLE anon", "work_mem=1MB");
    row("create extension citext schema s", "+extension citext", "+CREATE EXTENSION citext SCHEMA s");
    row("comment on column s.a.note is 'why'", "+comment on column note on s.a", "COLUMN s.a.note IS 'why'");
    row("alter table s.parted attach partition s.part for values from (1) to (9)", "~table s.part",
        "+PARTITION OF s.parted FOR VALUES FROM (1) TO (9);");
    row("create publication pub for table s.a", "+publication pub; +publication table pub on s.a");
    row("create statistics s.st on id, note from s.a", "+statistics object s.st", "USING column note of table s.a");
    row("create collation s.plain from \"C\"", "+collation s.plain", "collctype = C");
    row("create temp table x (id serial primary key check (id > 0));; create type pg_temp.e as enum ()", "");
    row("truncate s.b;; analyze s.a;; refresh materialized view s.m;; reindex table s.a", "");
}

void SchemaDiffTest::listsWhatChanged()
{
    QFETCH(QString, script);
    QFETCH(QString, changes);
    QFETCH(QString, text);
    const auto diff = diffOf(script.toStdString());
    QCOMPARE(listed(diff), changes);
    QCOMPARE(diff.text.empty(), changes.isEmpty());
    QVERIFY2(QString::fromStdString(diff.text).contains(text), diff.text.c_str());
}

void SchemaDiffTest::showsATableWholeAroundItsChange()
{
    QCOMPARE(QString::fromStdString(diffOf("alter table s.a add size int, alter note type varchar(9)").text),
             "--- table s.a\n+++ table s.a\n@@ -1,4 +1,5 @@\n CREATE TABLE s.a (\n     id integer NOT NULL,\n"
             "-    note text,\n+    note character varying(9),\n+    size integer,\n );\n");
}

void SchemaDiffTest::digestsIgnoreTheSessionAndTheMoment()
{
    const auto* elsewhere =
        "select set_config('search_path', 's', true), set_config('DateStyle', 'German', true),"
        "set_config('TimeZone', 'Asia/Tokyo', true), set_config('quote_all_identifiers', 'on', true)";
    for (const auto* script : {"create table s.n (mood s.mood, at timestamptz default '2020-01-02 03:04+00')",
                               "alter table s.a add at timestamptz default 'now'"}) {
        const auto changes = diffOf(script).changes;
        QCOMPARE(changes.size(), 1U);
        QVERIFY(changes == diffOf(script, elsewhere).changes);
    }
}

void SchemaDiffTest::digestsTellDefinitionsApart()
{
    QVERIFY(diffOf("create table s.n (day date default '2020-01-01')").changes !=
            diffOf("create table s.n (day date default '2020-01-02')").changes);
    QVERIFY(diffOf("alter table s.b rename to n").changes != diffOf("alter table s.part rename to n").changes);
}

void SchemaDiffTest::digestsSurviveARestore()
{
    const auto* original = "create table s.n (x varchar constraint c check (x in ('a', 'b')))";
    const auto* dumped = "create table s.n (x varchar constraint c check (((x)::text = any "
                         "((array['a'::character varying, 'b'::character varying])::text[]))))";
    QVERIFY(diffOf(original).text != diffOf(dumped).text);
    QVERIFY(diffOf(original).changes == diffOf(dumped).changes);
}

void SchemaDiffTest::keepsPasswordsOut()
{
    const auto diff = diffOf("create role diffed password 'hunter2';; create foreign data wrapper w;;"
                             "create server far foreign data wrapper w;;"
                             "create user mapping for anon server far options (password 'hunter2')");
    QVERIFY(listed(diff).contains("+user mapping anon on far"));
    QVERIFY(!QString::fromStdString(diff.text).contains("hunter2"));
}

COUNTERSIGN_TEST(SchemaDiffTest)

} // namespace countersign::test

#include "SchemaDiffTest.moc"
