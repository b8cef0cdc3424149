#include "access/advice/Advisors.h"
#include "support/Postgres.h"
#include "support/Registry.h"

namespace countersign::test {

class AdvisorsTest : public QObject {
    Q_OBJECT

    std::optional<Database> m_database;
    std::optional<postgres::Connection> m_connection;

    std::vector<model::Finding> advice() { return access::advise(*m_connection, {"anon", "authenticated", "absent"}); }

    std::vector<model::Finding> adviceOn(const QString& change)
    {
        const auto before = advice();
        m_connection->executeScript(change.toStdString());
        return access::introducedAdvice(before, advice());
    }

    /// Adds a case. `relations` are those that `lint` must name, and it must name no other.
    static void row(const char* lint, const char* name, const QString& change, const QString& relations = {})
    {
        QTest::addRow("%s: %s", lint, name) << QString(lint) << change << relations;
    }

    static void addRowSecurityCases()
    {
        const QString table = "create table u (id int primary key); ";
        row("rls_disabled", "granted", table + "grant delete on u to anon", "public.u");
        row("rls_disabled", "one column, to all", table + "grant select (id) on u to public", "public.u");
        row("rls_disabled", "through a group", table + "create role g role anon; grant select on u to g", "public.u");
        row("rls_disabled", "no persona's", table + "grant all on u to service_role");
        row("rls_disabled", "closed schema", "create table closed.u (); grant all on closed.u to anon");
        row("rls_disabled", "extension's", table + "grant all on u to anon; alter extension plpgsql add table u");
        row("rls_disabled", "partition",
            "create table p (a int) partition by list (a); create table \"P 1\" partition of p default; "
            "alter table p enable row level security; grant select on p, \"P 1\" to anon",
            "public.P 1");
        row("policy_without_rls", "off", "alter table t disable row level security", "public.t");
        row("policy_without_rls", "no policy", table);
        row("rls_without_policy", "dropped", "drop policy own on t", "public.t");
        row("rls_without_policy", "off", table);
    }

    static void addExposureCases()
    {
        const auto view = [](const QString& kind, const QString& definition) {
            return "create " + kind + " v " + definition + "; grant select on v to anon";
        };
        row("owner_rights_view", "default", view("view", "as table t"), "public.v");
        row("owner_rights_view", "said", view("view", "with (security_invoker = off) as table t"), "public.v");
        row("owner_rights_view", "invoker", view("view", "with (check_option = local, security_invoker) as table t"));
        row("owner_rights_view", "not granted", "create view v as table t");
        row("materialized_view_exposed", "granted", view("materialized view", "as table t"), "public.v");
        row("materialized_view_exposed", "not granted", "create materialized view v as table t");

        const QString server = "create foreign data wrapper w; create server s foreign data wrapper w; ";
        row("foreign_table_exposed", "granted", server + view("foreign table", "() server s"), "public.v");
        row("foreign_table_exposed", "not granted", server + "create foreign table v () server s");

        const QString invoker = "create view closed.i with (security_invoker) as table auth.users; ";
        row("auth_users_exposed", "itself", "grant select on auth.users to anon", "auth.users");
        row("auth_users_exposed", "two views",
            "create view closed.o as table auth.users; " + view("view", "as table closed.o"), "public.v");
        row("auth_users_exposed", "a copy", invoker + view("materialized view", "as table closed.i"), "public.v");
        row("auth_users_exposed", "invoker beneath", invoker + view("view", "as table closed.i"));
        row("auth_users_exposed", "other table", view("view", "as table t"));
    }

    static void addFunctionCases()
    {
        const QString function = "create function f() returns int language sql as 'select 1' ";
        row("owner_rights_function", "open", function + "security definer", "public.f");
        row("owner_rights_function", "revoked", function + "security definer; revoke all on function f from public");
        row("owner_rights_function", "invoker", function);
        row("owner_rights_function", "trigger",
            "create function f() returns trigger language plpgsql security definer as 'begin end'");
        row("mutable_search_path", "unset", function + "set work_mem = '1MB'", "public.f");
        row("mutable_search_path", "set", function + "set search_path = ''");
        row("mutable_search_path", "bound", "create function f() returns int return 1");
        row("mutable_search_path", "extension's", "create extension citext");
    }

    static void addPolicyCases()
    {
        const QString policy = "create policy p on t ";
        const char* lint = "user_metadata_in_policy";
        row(lint, "claim", policy + "using (auth.jwt() #>> '{user_metadata,role}' = 'boss')", "public.t");
        row(lint, "column", policy + "with check ((select raw_user_meta_data ? 'boss' from auth.users))", "public.t");
        row(lint, "two helpers deep",
            "create function \"A+\"() returns bool return auth.jwt() -> 'user_metadata' ? 'boss'; "
            "create function b() returns bool language sql as 'select \"A+\" ()'; " +
                policy + "using (b())",
            "public.t");
        row(lint, "protected", policy + "using (auth.jwt() -> 'app_metadata' ? 'boss')");

        lint = "always_true_write_policy";
        row(lint, "insert", policy + "for insert with check (true)", "public.t");
        row(lint, "after an update", policy + "for update to anon using (id = 1) with check (true)", "public.t");
        row(lint, "tautology", policy + "for delete using (1 = 1)", "public.t");
        row(lint, "read", policy + "for select using (true)");
        row(lint, "never", policy + "using (1 = 11)");
        row(lint, "no persona's", policy + "to service_role using (true)");
        row(lint, "narrowed", policy + "using (true); create policy r on t as restrictive using (id = 1)");

        lint = "per_row_auth_call";
        row(lint, "bare", policy + "using (auth.jwt() ? 'a')", "public.t");
        row(lint, "setting", policy + "with check (id = current_setting('a.b')::int)", "public.t");
        row(lint, "once of twice", policy + "using ((select auth.jwt()) ? 'a' or auth.jwt() ? 'b')", "public.t");
        row(lint, "in a scan", policy + "using (exists (select from auth.users \"{\" where auth.jwt() ? 'a'))",
            "public.t");
        row(lint, "wrapped", policy + "using ((select auth.jwt() ? current_setting('a.b') as \"}\"))");
        row(lint, "on the row", policy + "using (abs(id) = 1)");

        lint = "overlapping_policies";
        row(lint, "all and select", policy + "using (id = 2)", "public.t");
        row(lint, "other role", policy + "to anon using (id = 2)");
        row(lint, "other command", policy + "for delete using (id = 2)");
        row(lint, "restrictive", policy + "as restrictive using (id = 2)");
    }

    static void addIndexCases()
    {
        const QString child = "create table c (a int, b int, x int, foreign key (a, b) references t (id, n)); ";
        const char* lint = "unindexed_foreign_key";
        row(lint, "none", child, "public.c");
        row(lint, "not leading", child + "create index on c (x, a, b)", "public.c");
        row(lint, "only included", child + "create index on c (a) include (b)", "public.c");
        row(lint, "partial", child + "create index on c (a, b) where x > 0", "public.c");
        row(lint, "any order", child + "create index on c (b, a, x)");
        row(lint, "unique part", child + "create unique index on c (b)");
        row(lint, "not null", child + "create index on c (a, b) where a is not null");

        const QString parted = "create table p (a int) partition by list (a); create table q partition of p default; ";
        row("duplicate_index", "of the key", "create index on t (id)", "public.t");
        row("duplicate_index", "expression", "create index on t ((n + 1)); create index on t (( n+1 ))", "public.t");
        row("duplicate_index", "partitioned", parted + "create index on p (a); create index on p (a)", "public.p");
        row("duplicate_index", "unlike",
            "create index on t using hash (id); create index on t (id) where n > 0; create index on t (n, id)");
        row("no_primary_key", "only unique", "create table u (a int unique)", "public.u");
        row("no_primary_key", "partitioned", parted, "public.p");
        row("no_primary_key", "keyed or temporary", "create table u (a int primary key); create temp table w ()");
    }

private slots:
    void initTestCase()
    {
        m_database.emplace(Database::Content::Empty);
        m_connection.emplace(m_database->superuserUrl());
        m_connection->executeScript(R"(
            create schema closed;
            create schema auth;
            grant usage on schema auth to public;
            create table auth.users (id int primary key, raw_user_meta_data jsonb);
            create function auth.jwt() returns jsonb stable return current_setting('request.jwt.claims')::jsonb;
            create table t (id int primary key, n int, unique (id, n));
            alter table t enable row level security;
            create policy own on t for select to authenticated using (id = 1);
            grant all on t to anon, authenticated)");
    }

    void cleanupTestCase()
    {
        m_connection.reset();
        m_database.reset();
    }

    void init() { m_connection->query("begin"); }
    void cleanup() { m_connection->query("rollback"); }

    void findsNothingInASoundSchemaAndOnlyReads()
    {
        m_connection->query("set transaction read only");
        QVERIFY(advice().empty());
    }

    void advises_data()
    {
        QTest::addColumn<QString>("lint");
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("relations");
        addRowSecurityCases();
        addExposureCases();
        addFunctionCases();
        addPolicyCases();
        addIndexCases();
    }

    void advises()
    {
        QFETCH(const QString, lint);
        QFETCH(const QString, change);
        QStringList named;
        for (const model::Finding& finding : adviceOn(change)) {
            QCOMPARE(finding.kind, model::FindingKind::Advice);
            if (finding.lint.value().name == lint.toStdString()) {
                named << QString::fromStdString(finding.relation.value());
                QVERIFY(QString::fromStdString(finding.message).contains(named.last()));
            }
        }
        QTEST(named.join(", "), "relations");
    }

    void putsTheGravestFirst()
    {
        const auto found = adviceOn("create table a (); create index on t (id); create table z (id int primary key); "
                                    "grant select on z to anon");
        QCOMPARE(found.size(), 3U);
        using enum model::LintCategory;
        using enum model::LintLevel;
        QVERIFY((found[0].lint == model::Lint{"rls_disabled", Security, Error}));
        QVERIFY((found[1].lint == model::Lint{"duplicate_index", Performance, Warning}));
        QVERIFY((found[2].lint == model::Lint{"no_primary_key", Performance, Info}));
    }

    void repeatsWhateverTheSearchPath()
    {
        const auto first = adviceOn("create type mood as enum (); "
                                    "create function f(mood[], int) returns int language sql as 'select 1'");
        QCOMPARE(first.size(), 1U);
        QVERIFY(first[0].message.starts_with("public.f(mood[], integer) "));
        QVERIFY(adviceOn("set local search_path = ''").empty());
    }

    void tellsANewOverloadFromAnOldOne()
    {
        QCOMPARE(adviceOn("create function f() returns int language sql as 'select 1'").size(), 1U);
        QCOMPARE(adviceOn("create function f(int) returns int language sql as 'select 1'").size(), 1U);
    }
};

COUNTERSIGN_TEST(AdvisorsTest)

} // namespace countersign::test

#include "AdvisorsTest.moc"
