#include "Trial.h"
#include "model/ApprovalRules.h"
#include "support/Registry.h"

using namespace countersign;

class SignedFiguresTest : public QObject {
    Q_OBJECT

private slots:
    void doubtsWhatDependsOnTheSession();
    void showsNoValueFromTheSessionOrClock();
    void holdsCountsWithoutACap();
    void countsColumnsThatAreOverwritten();
    void noticesEveryDiscardUnderACap();
    void cannotCountAForeignTable();
    void distrustsASwappedName();
    void flagsAChangeBeyondTheCut();
    void saysThatADeferrableKeyMayFail();
    void deletesNoRowTwice();
    void countsNothingByARedactedText();

private:
    test::Trial trial(const std::string& setup = {})
    {
        return test::Trial(m_database, "create table t as select g id, g n, now() at, repeat('x', 400) body "
                                       "from generate_series(1, 10) g;" +
                                           setup);
    }
    QString reviewed(const std::string& script, const std::string& setup = {})
    {
        return test::describe(trial(setup).review(script).impact.rows);
    }

    test::Database m_database;
};

void SignedFiguresTest::doubtsWhatDependsOnTheSession()
{
    const std::string setup = "create function f() returns bool stable language sql as "
                              "$$select current_setting('jit') = 'x'$$;"
                              "create view v as select current_date < '2000-01-01' as b";
    for (const std::string test :
         {"current_setting('transaction_read_only') = 'off'", "f()", "(select b from v)", "pg_backend_pid() = 0",
          "now() < '2000-01-01'", "exists (select from pg_settings where name = '')"}) {
        QCOMPARE(reviewed("delete from t where id = 1 or " + test, setup), "public.t delete ~1");
    }
    for (const std::string test : {"current_setting('app.x', true) = 'y'", "at < now() - interval '30 days'"}) {
        QCOMPARE(reviewed("delete from t where id = 1 or " + test), "public.t delete 1");
    }
}

void SignedFiguresTest::showsNoValueFromTheSessionOrClock()
{
    auto session = trial("create function f() returns timestamptz stable language sql as 'select now()'");
    for (const std::string set :
         {"n = length(current_setting('jit'))", "at = 'now'", "at = f()", "at = current_date"}) {
        QCOMPARE(session.review("update t set " + set).impact.samples.at(0).unknownColumns.size(), 1U);
    }
}

void SignedFiguresTest::holdsCountsWithoutACap()
{
    const std::string script = "delete from t where id = 1; do 'begin delete from t; end'";
    QCOMPARE(trial().run(script).breach,
             "it changed 10 rows of public.t, and the count that was approved allows at most 1 row");
    QCOMPARE(trial().run(script, 10).breach, "");
    QCOMPARE(trial().run("delete from t where id = 1; create table zz as select 1").breach, "");
    QVERIFY(trial().run("delete from t where id = 1; do 'begin truncate t; end'").breach.endsWith("the table t"));
}

void SignedFiguresTest::countsColumnsThatAreOverwritten()
{
    for (const auto* script : {"alter table t alter n type bigint using 0", "alter table t drop column n"}) {
        QCOMPARE(reviewed(script), "public.t update 10");
        QCOMPARE(model::proposedRowCap({.evidence = trial().review(script)}).value_or(-1), 11);
        QVERIFY(trial().run(script, 0).breach.startsWith("it would change 10 rows"));
        const auto execution = trial().run(script, 10);
        QCOMPARE(execution.breach, "");
        QCOMPARE(test::describe(execution.rows), "public.t update 10");
    }
}

void SignedFiguresTest::noticesEveryDiscardUnderACap()
{
    for (const auto* text : {";truncate t", "; /* so */ ; drop table t"}) {
        auto session = trial();
        review::RunGuard guard({.statements = {{.sql = text}}}, 0);
        QVERIFY(guard.before(session.connection(), 0));
    }
    QVERIFY(
        trial().run("alter table t alter n type bigint; do 'begin truncate t; end'", 0).breach.endsWith("the table t"));

    auto session = trial();
    review::RunGuard guard({.evidence = {.impact = {.rowsAreComplete = true}}}, 0);
    QVERIFY(!guard.before(session.connection(), std::nullopt));
    session.connection().query("drop table t");
    QVERIFY(guard.after(session.connection()));
}

void SignedFiguresTest::cannotCountAForeignTable()
{
    const test::Database database(test::Database::Content::Empty);
    postgres::Connection connection(database.superuserUrl());
    connection.executeScript("create extension postgres_fdw; create server s foreign data wrapper postgres_fdw;"
                             "create foreign table f (n int) server s");
    connection.query("begin");
    review::RunGuard capped({}, 5);
    review::RunGuard uncapped({}, std::nullopt);
    QVERIFY(!capped.before(connection, std::nullopt) && !uncapped.before(connection, std::nullopt));
    connection.query("create user mapping for current_user server s");
    QVERIFY(!capped.after(connection));
    // Preparing a write takes its lock, and connects to no server.
    connection.query("prepare p as delete from f");
    QVERIFY(capped.after(connection));
    QVERIFY(!uncapped.after(connection));
    QVERIFY(test::describe(uncapped.rows()).contains("public.f delete ?"));
}

void SignedFiguresTest::distrustsASwappedName()
{
    for (const std::string last : {"drop table t", "delete from t"}) {
        const auto impact = trial().review("alter table t rename to u; alter table notes rename to t;" + last).impact;
        QCOMPARE(test::describe(impact.rows), "public.t delete ?");
        QVERIFY(!impact.rowsAreComplete);
    }
}

void SignedFiguresTest::flagsAChangeBeyondTheCut()
{
    const auto row = trial().review("update t set body = left(body, 300), n = n").impact.samples.at(0).rows.at(0);
    QVERIFY(row.before == row.after);
    QVERIFY(row.changed == std::vector<bool>({false, false, false, true}));
}

void SignedFiguresTest::saysThatADeferrableKeyMayFail()
{
    auto session = trial("alter table t add primary key (id); create table c (id int references t deferrable);"
                         "insert into c values (1)");
    QVERIFY(test::notesOf(session.review("delete from t")).startsWith("Statement 1 may fail"));
}

void SignedFiguresTest::deletesNoRowTwice()
{
    QCOMPARE(reviewed("delete from t; drop table t"), "public.t delete ~10");
    QCOMPARE(reviewed("delete from t; insert into t values (1); drop table t"),
             "public.t delete ~11; public.t insert 1");
}

void SignedFiguresTest::countsNothingByARedactedText()
{
    auto session = trial();
    auto subject = session.subject("delete from t where body = 'digest'");
    subject.statements[0].isRedacted = true;
    const auto rows = session.review(subject).impact.rows;
    QCOMPARE(test::describe(rows), "public.t delete ?");
    QCOMPARE(rows.at(0).note, "a password in it is hidden from the review");
}

COUNTERSIGN_TEST(SignedFiguresTest)
#include "SignedFiguresTest.moc"
