#include "Trial.h"
#include "support/Registry.h"

using namespace countersign;

class RunGuardTest : public QObject {
    Q_OBJECT

private slots:
    void holdsCascadesToTheCap();
    void countsWhatTriggersDo();
    void addsUpStatementsAcrossATruncate();
    void stopsADropBeforeItRuns();
    void findsATableUnderItsNewName();
    void keepsTheLockAndTheClientsSettings();
    void countsRowsThatRowSecurityHides();
    void needsACountOnlyUnderACap();
    void distrustsAnOldSnapshot();
    void noticesATableThatCodeDiscards();
    void needsTrackCountsOnlyUnderACap();
    void measuresDeferredWork();
    void takesTwoQueriesForAStatement();

private:
    test::Database m_database;
};

void RunGuardTest::holdsCascadesToTheCap()
{
    QCOMPARE(test::Trial(m_database).run("delete from teams where id = 8", 126).breach, "");
    QCOMPARE(test::Trial(m_database).run("delete from teams where id = 8", 125).breach,
             "it changed 126 rows, and the approval allows at most 125 rows");
}

void RunGuardTest::countsWhatTriggersDo()
{
    test::Trial trial(m_database, "create trigger t after delete on notes execute function private.cancel_jobs()");
    QCOMPARE(test::describe(trial.run("delete from notes where id = 1").rows),
             "private.jobs update 31; public.notes delete 1");
}

void RunGuardTest::addsUpStatementsAcrossATruncate()
{
    const auto execution = test::Trial(m_database)
                               .run("delete from private.jobs where id < 6; truncate private.jobs;"
                                    "insert into private.jobs (state) values ('a'), ('b');"
                                    "delete from private.jobs",
                                    35);
    QCOMPARE(execution.breach, "");
    QCOMPARE(test::describe(execution.rows), "private.jobs delete 33; private.jobs insert 2");
}

void RunGuardTest::stopsADropBeforeItRuns()
{
    test::Trial trial(m_database);
    QCOMPARE(trial.run("drop table notes", 1999).breach,
             "it would change 2,000 rows, and the approval allows at most 1,999 rows");
    QCOMPARE(trial.value("select count(*) from notes"), "2000");
}

void RunGuardTest::findsATableUnderItsNewName()
{
    const auto execution = test::Trial(m_database).run("alter table notes rename to old; /* so */ drop table old", 0);
    QVERIFY(execution.breach.contains("2,000 rows"));
}

void RunGuardTest::keepsTheLockAndTheClientsSettings()
{
    test::Trial trial(m_database, "set local role service_role; set local statement_timeout = '7min'");
    review::RunGuard guard(trial.subject("truncate notes").request, 5000);
    QVERIFY(!guard.before(trial.connection(), 0));

    QCOMPARE(trial.value("select count(*) from pg_locks where relation = 'notes'::regclass and pid = pg_backend_pid() "
                         "and mode = 'AccessExclusiveLock'"),
             "1");
    QCOMPARE(trial.value("select concat_ws(' ', current_user, current_setting('statement_timeout'), "
                         "current_setting('lock_timeout'), current_setting('row_security'), current_schema)"),
             "service_role 7min 0 on public");
}

void RunGuardTest::countsRowsThatRowSecurityHides()
{
    test::Trial trial(m_database, "set local role anon");
    QCOMPARE(trial.value("select count(*) from notes"), "80");
    QCOMPARE(test::describe(trial.run("truncate notes", 2000).rows), "public.notes delete 2000");
}

void RunGuardTest::needsACountOnlyUnderACap()
{
    {
        const test::Trial reader(m_database, "select from notes");
        const auto breach =
            test::Trial(m_database, "set local lock_timeout = '10ms'").run("drop table notes", 5000).breach;
        QVERIFY2(breach.contains("public.notes could not be counted") && breach.contains("lock timeout"),
                 qPrintable(breach));
    }
    const test::Database database(test::Database::Content::Empty);
    postgres::Connection(database.superuserUrl())
        .executeScript("create table t as select 1; grant truncate on t to migrator");
    QVERIFY(test::Trial(database).run("truncate t", 5).breach.contains("permission denied"));
    const auto uncapped = test::Trial(database).run("truncate t");
    QCOMPARE(uncapped.breach, "");
    QVERIFY(uncapped.rows.at(0).basis != model::Basis::Counted);
}

void RunGuardTest::distrustsAnOldSnapshot()
{
    test::Trial trial(m_database, "set transaction isolation level repeatable read");
    QVERIFY(trial.run("truncate notes", 5000).breach.contains("repeatable read"));
}

void RunGuardTest::noticesATableThatCodeDiscards()
{
    for (const auto* block : {"do 'begin truncate notes; end'", "select private.evaluate('drop table notes')"}) {
        QVERIFY(test::Trial(m_database).run(block, 10).breach.endsWith("the table notes"));
        QCOMPARE(test::Trial(m_database).run(block).breach, "");
    }
    QCOMPARE(
        test::Trial(m_database).run("do 'begin end'; alter table private.invoices alter cents type bigint", 0).breach,
        "");
}

void RunGuardTest::needsTrackCountsOnlyUnderACap()
{
    const test::Database database;
    postgres::Connection(database.superuserUrl())
        .query("alter database " + database.name() + " set track_counts = off");
    QVERIFY(test::Trial(database).run("delete from notes", 5000).breach.contains("track_counts"));

    const auto uncapped = test::Trial(database).run("delete from notes");
    QCOMPARE(uncapped.breach, "");
    QCOMPARE(test::describe(uncapped.rows), "public.notes delete ?");
}

void RunGuardTest::measuresDeferredWork()
{
    test::Trial trial(m_database, "create constraint trigger t after delete on notes initially deferred for each row "
                                  "execute function private.cancel_jobs(); delete from notes where id = 1");
    review::RunGuard guard({}, 30);
    QVERIFY(!guard.before(trial.connection(), std::nullopt));
    trial.connection().query("set constraints all immediate");
    QVERIFY(guard.after(trial.connection()));
    QCOMPARE(test::describe(guard.rows()), "private.jobs update 31");
}

void RunGuardTest::takesTwoQueriesForAStatement()
{
    test::Trial trial(m_database);
    const std::string insert = "insert into teams (name) values ('')";
    review::RunGuard guard(trial.subject(insert).request, 100);
    std::size_t start = 0;
    for (int round = 0; round < 2; ++round) {
        start = m_database.log().size();
        QVERIFY(!guard.before(trial.connection(), 0));
        trial.connection().query(insert);
        QVERIFY(!guard.after(trial.connection()));
    }
    QCOMPARE(QString::fromStdString(m_database.log().substr(start)).count("LOG:"), 3);
}

COUNTERSIGN_TEST(RunGuardTest)
#include "RunGuardTest.moc"
