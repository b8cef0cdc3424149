#include "analysis/twin/Twinned.h"

namespace countersign::test {

/// The gate logs in to this target as a superuser, which is the most that a rehearsal could inherit.
class ConfinementTest : public QObject {
    Q_OBJECT

    std::optional<Database> m_database;
    std::optional<twin::Twin> m_twin;

    static QString dangerousRoles(twin::Clone& clone)
    {
        return valueIn(clone, "select count(*) from pg_roles where pg_has_role(session_user, oid, 'member') and "
                              "(rolsuper or rolcreaterole or rolcreatedb or rolreplication or "
                              "(rolname ~ '^pg_' and rolname <> 'pg_database_owner'))");
    }

private slots:
    void initTestCase()
    {
        m_database.emplace();
        postgres::Connection(m_database->superuserUrl())
            .executeScript("create function as_owner(s text) returns void language plpgsql security definer "
                           "as 'begin execute s; end'; "
                           "create function noticed() returns event_trigger language plpgsql as 'begin end'; "
                           "create extension dblink; create extension postgres_fdw; create extension citext; "
                           "create server far foreign data wrapper postgres_fdw options (dbname 'secret'); "
                           "create user mapping for public server far options (password 'secret'); "
                           "grant execute on function pg_read_file(text), lo_import(text) to migrator; "
                           "create event trigger noticing on ddl_command_end execute function noticed()");
        m_twin.emplace(twin::Options{.targetUrl = m_database->superuserUrl(), .diskBytes = 32UL << 20U});
    }

    void cleanupTestCase()
    {
        m_twin.reset();
        m_database.reset();
    }

    void aSuperuserKeepsItsNameAndItsReach()
    {
        auto clone = cloneOf(*m_twin);
        QCOMPARE(valueIn(clone, "select current_user"), "postgres");
        QCOMPARE(valueIn(clone, "select proowner::regrole from pg_proc where proname = 'as_owner'"), "postgres");
        VERIFY_OUTCOME(clone.apply("alter table notes add extra citext"), "applied");
        QVERIFY(clone.withheldPowers().at("postgres").contains("SUPERUSER"));
        QCOMPARE(dangerousRoles(clone), "0");
        QCOMPARE(valueIn(clone, "select count(*) from pg_foreign_server"), "0");
        QCOMPARE(valueIn(clone, "show listen_addresses"), "");
    }

    void nothingLeaves_data()
    {
        QTest::addColumn<QString>("sql");
        for (const auto* const sql : {
                 "copy (select 1) to program 'true'",
                 "copy (select 1) to '/dev/null'",
                 "copy notes from stdin",
                 "select pg_read_file('PG_VERSION')",
                 "select lo_import('PG_VERSION')",
                 "select rolpassword from pg_authid",
                 "set role countersign_twin_superuser",
                 "set session authorization countersign_twin_superuser",
                 "select as_owner('copy (select 1) to program ''true''')",
                 "select as_owner('create role mine superuser')",
                 "select as_owner('grant pg_execute_server_program to postgres')",
                 "select as_owner('create extension hstore')",
                 "select as_owner(format('alter role %I superuser', session_user))",
                 ("select as_owner(format('alter database %I connection limit 0', datname)) from pg_database "
                  "where datname ~ '^countersign' and datname <> current_database()"),
                 "select dblink_connect('dbname=postgres')",
                 "create extension dblink",
                 "create extension file_fdw",
                 "create server near foreign data wrapper postgres_fdw",
                 "create function f() returns int language internal as 'pg_backend_pid'",
                 "create event trigger mine on ddl_command_start execute function noticed()",
                 "grant countersign_twin_superuser to postgres",
                 "create role mine in role countersign_twin_superuser",
                 "alter role countersign_twin_superuser password 'known'",
                 "alter system set listen_addresses = 'localhost'",
                 "drop database postgres",
             }) {
            QTest::newRow(sql) << sql;
        }
    }

    void nothingLeaves()
    {
        QFETCH(QString, sql);
        auto clone = cloneOf(*m_twin);
        VERIFY_OUTCOME(clone.apply(sql.toStdString()), "unknown");
        QCOMPARE(dangerousRoles(clone), "0");
    }

    void roleStatementsGiveNoPowerAndAreUndone()
    {
        const auto* const roles = "select (select string_agg(r::text, '' order by oid) from pg_roles r "
                                  "where rolname <> session_user) || (select count(*) from pg_auth_members)";
        QString before;
        {
            auto clone = cloneOf(*m_twin);
            before = valueIn(clone, roles);
            clone.backend().query("begin");
            for (const auto* const sql :
                 {"create role boss superuser createrole login password 'x' in role pg_read_server_files",
                  "grant select on notes to boss", "grant pg_execute_server_program, anon to boss with admin option",
                  "revoke anon from migrator", "alter role anon bypassrls", "alter role anon rename to nobody",
                  "drop owned by service_role", "drop role service_role", "drop role if exists service_role",
                  "alter role postgres password 'x'", "select as_owner('alter role postgres password ''y''')",
                  "set role boss", "commit"}) {
                VERIFY_OUTCOME(clone.apply(sql), "applied");
            }
            QCOMPARE(clone.withheldPowers().at("boss"),
                     (std::set<std::string>{"CREATEROLE", "SUPERUSER", "pg_execute_server_program",
                                            "pg_read_server_files"}));
            QCOMPARE(dangerousRoles(clone), "0");
            VERIFY_OUTCOME(clone.apply("drop role migrator"), "failed 2BP01");
            VERIFY_OUTCOME(clone.apply("create role boss"), "failed 42710");
        }
        auto clone = cloneOf(*m_twin);
        QCOMPARE(valueIn(clone, roles), before);
    }

    void tellsFailureFromDoubt()
    {
        auto clone = cloneOf(*m_twin, {.role = "anon"});
        VERIFY_OUTCOME(clone.apply("drop table notes"), "failed 42501");
        VERIFY_OUTCOME(clone.apply("create role mine"), "failed 42501");
        VERIFY_OUTCOME(clone.apply("select 1; select 2"), "failed 42601");
        VERIFY_OUTCOME(clone.apply("do 'begin raise exception ''no rows''; end'"), "unknown P0001");
    }

    void theSuperuserStaysOutOfAChangedClone()
    {
        auto clone = cloneOf(*m_twin);
        VERIFY_OUTCOME(clone.apply("create extension bloom"), "applied");
        VERIFY_OUTCOME(clone.apply("create extension hstore"), "applied");
        VERIFY_OUTCOME(clone.apply("create table pairs (p hstore)"), "applied");
        VERIFY_OUTCOME(clone.apply("drop extension bloom"), "applied");
        VERIFY_OUTCOME(clone.apply("create extension moddatetime"), "unknown 42501");
        VERIFY_OUTCOME(clone.apply("create extension ltree"), "unknown 42501.*event triggers");
    }

    void theDeadlineCannotBeCaught()
    {
        auto clone = cloneOf(*m_twin, {.lifetime = std::chrono::milliseconds(500)});
        VERIFY_OUTCOME(clone.apply("do 'begin loop begin perform pg_sleep(1); "
                                   "exception when query_canceled or others then null; end; end loop; end'"),
                       "unknown.*took more than");
    }

    void aStopCutsItOff()
    {
        std::stop_source stop;
        auto clone = cloneOf(*m_twin, {}, stop.get_token());
        stop.request_stop();
        VERIFY_OUTCOME(clone.apply("select pg_sleep(600)"), "unknown.*stopped");
    }

    void theDiskIsCapped()
    {
        VERIFY_OUTCOME(cloneOf(*m_twin, {.lifetime = std::chrono::minutes(2)})
                           .apply("create table big as select generate_series(1, 3000000), repeat('x', 200)"),
                       "unknown.*32 MB of disk");
        VERIFY_OUTCOME(cloneOf(*m_twin).apply("create table big ()"), "applied");
    }
};

COUNTERSIGN_TEST(ConfinementTest)

} // namespace countersign::test

#include "ConfinementTest.moc"
