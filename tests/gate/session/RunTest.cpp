#include "gate/support/Gated.h"

namespace countersign::test {

class RunTest : public QObject {
    Q_OBJECT

    using State = model::RequestState;

    static constexpr auto deferredSweep = "create table watched (id int);"
                                          "create function sweep() returns trigger language plpgsql"
                                          " as $$ begin delete from notes; return null; end $$;"
                                          "create constraint trigger sweep after insert on watched"
                                          " initially deferred for each row execute function sweep()";

private slots:
    void cascadesCountTowardsTheCap()
    {
        Gated gated;
        COMPARE_TEXT(gated.approve("delete from teams where id = 8", 125), "N(00000) E(40001) Z(I)");
        QVERIFY(gated.outcome(State::Failed).detail.find("126") != std::string::npos);
        COMPARE_TEXT(gated.count("comments"), "800");
        COMPARE_TEXT(gated.approve("delete from teams where id = 8", 126), "N(00000) C(DELETE 1) Z(I)");
        QCOMPARE(gated.outcome(State::Succeeded).rows.size(), 4U);
        COMPARE_TEXT(gated.count("comments"), "700");
    }

    void rowsAddedAfterTheReviewAreNotLost_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::newRow("delete") << "delete from comments";
        QTest::newRow("truncate") << "truncate comments";
        QTest::newRow("drop") << "drop table comments";
        QTest::newRow("own commit") << "begin; delete from comments; commit";
    }

    void rowsAddedAfterTheReviewAreNotLost()
    {
        QFETCH(QString, sql);
        Gated gated;
        gated.client.send({wire::Query{sql.toStdString()}});
        const auto held = gated.gate.nextPending();
        gated.database.execute("insert into comments (document_id, body) values (1, 'Late')");
        gated.gate.approve(held, 800);
        QVERIFY(gated.client.receive().find("E(40001)") != std::string::npos);
        gated.client.query("commit");
        gated.gate.awaitState(held.id, State::Failed);
        COMPARE_TEXT(gated.count("comments"), "801");
    }

    void aPreparedStatementIsReadUnderTheSignedSettings()
    {
        Gated gated({}, "create table days (day date); insert into days values ('2030-01-02'), ('2030-02-01')");
        gated.client.query("set datestyle = 'ISO, DMY'");
        gated.client.query("prepare forget as delete from days where day = '01/02/2030'");
        gated.client.query("set datestyle = 'ISO, MDY'");
        COMPARE_TEXT(gated.approve("execute forget"), "N(00000) C(DELETE 1) Z(I)");
        COMPARE_TEXT(gated.database.value("select day from days"), "2030-02-01");
    }

    void aBreachSaysWhatWasAlreadyCommitted()
    {
        Gated gated;
        gated.approve("begin; delete from notes where id = 1; commit; delete from comments", 5);
        QVERIFY(gated.client.lastError().message().find("to its last COMMIT") != std::string::npos);
        QCOMPARE(gated.outcome(State::Failed).rows.size(), 1U);
        COMPARE_TEXT(gated.count("notes"), "1999");
    }

    void deferredTriggersCountTowardsTheCap()
    {
        Gated gated({}, deferredSweep);
        COMPARE_TEXT(gated.approve("insert into watched values (1)", 5), "N(00000) E(40001) Z(I)");
        COMPARE_TEXT(gated.approve("begin; insert into watched values (1); commit", 5),
                     "N(00000) C(BEGIN) E(40001) Z(I)");
        gated.client.query("begin");
        COMPARE_TEXT(gated.approve("insert into watched values (1)", 5), "N(00000) C(INSERT 0 1) Z(T)");
        COMPARE_TEXT(gated.client.query("commit"), "E(40001) Z(I)");
        QVERIFY(gated.outcome(State::Failed).rows.empty());
        gated.client.query("begin");
        gated.approve("insert into watched values (1)", 5);
        COMPARE_TEXT(gated.client.query("set constraints all immediate"), "E(40001) Z(E)");
        gated.client.query("commit");
        COMPARE_TEXT(gated.count("notes"), "2000");
    }

    void aHeldCursorCannotWriteInsideTheCommit()
    {
        Gated gated;
        COMPARE_TEXT(gated.approve("declare c cursor with hold for select private.purge_jobs()", 0),
                     "N(00000) E(25006) Z(I)");
        COMPARE_TEXT(gated.count("private.jobs"), "31");
    }

    void aResumedPortalCountsTowardsTheCap()
    {
        Gated gated({}, "create function remove(n bigint) returns void language sql"
                        " as 'delete from notes where id = n'");
        gated.client.send(
            {wire::Parse{"", "select remove(id) from teams"}, wire::Bind{}, wire::Execute{"", 2}, wire::Flush{}});
        COMPARE_TEXT(gated.approve(3, "sE"), "N(00000) 1 2 D(NULL) D(NULL) s");
        COMPARE_TEXT(gated.client.exchange({wire::Execute{"", 2}, wire::Sync{}}), "D(NULL) D(NULL) E(40001) Z(I)");
        COMPARE_TEXT(gated.count("notes"), "2000");
    }

    void theOutcomeWaitsForTheClientsTransaction()
    {
        Gated gated;
        gated.client.query("begin");
        COMPARE_TEXT(gated.approve("delete from notes where id = 1"), "N(00000) C(DELETE 1) Z(T)");
        const auto kept = gated.held;
        gated.client.query("savepoint s");
        gated.approve("delete from notes where id = 2");
        gated.client.query("rollback to s");
        COMPARE_TEXT(gated.outcome(State::Failed).detail, "The client rolled it back.");
        QCOMPARE(gated.gate.record(kept.id).summary.state, State::Running);
        COMPARE_TEXT(gated.client.query("commit"), "C(COMMIT) Z(I)");
        gated.gate.awaitState(kept.id, State::Succeeded);
        COMPARE_TEXT(gated.count("notes"), "1999");
    }

    void aBatchIsOneRequestAndOneTransaction()
    {
        Gated gated;
        COMPARE_TEXT(gated.approve("create table drafts (id int); insert into drafts values (1); select 1 / 0"),
                     "N(00000) C(CREATE TABLE) C(INSERT 0 1) E(22012) Z(I)");
        QCOMPARE(gated.held.request.statements.size(), 3U);
        COMPARE_TEXT(gated.database.value("select to_regclass('drafts')"), "NULL");
        QVERIFY(gated.outcome(State::Failed).detail.find("division by zero") != std::string::npos);
    }

    void anErrorsPositionCountsFromTheClientsText()
    {
        Gated gated;
        gated.approve("comment on table notes is 'é'; select nothing_such");
        COMPARE_TEXT(gated.client.lastError()[wire::Diagnostic::Field::Position], "39");
    }

    void whatCannotBeInATransactionRunsAlone()
    {
        Gated gated;
        COMPARE_TEXT(gated.approve("create index concurrently recent on notes (updated_at)"),
                     "N(00000) C(CREATE INDEX) Z(I)");
        QVERIFY(gated.held.request.runsAlone);
        QVERIFY(gated.outcome(State::Succeeded).detail.ends_with("its rows were not counted."));
        gated.client.exchange({wire::Parse{"", "vacuum notes"}, wire::Flush{}}, "1");
        gated.client.send({wire::Bind{}, wire::Execute{}, wire::Sync{}});
        COMPARE_TEXT(gated.approve(), "N(00000) 2 C(VACUUM) Z(I)");
        COMPARE_TEXT(gated.client.value("select current_setting('transaction_read_only')"), "on");
    }

    void aProcedureThatFailsAfterItsCommitSaysSo()
    {
        Gated gated({}, "create procedure tidy() language plpgsql"
                        " as $$ begin delete from comments; commit; raise 'failed'; end $$");
        COMPARE_TEXT(gated.approve("call tidy()"), "N(00000) E(P0001) Z(I)");
        QVERIFY(gated.outcome(State::Failed).detail.ends_with("a part may have taken effect."));
    }

    void deferredKeysCanBeCheckedEarly()
    {
        Gated gated({.mode = model::Mode::Write},
                    "create table tags (team bigint references teams initially deferred)");
        COMPARE_TEXT(gated.client.query("begin; insert into tags values (1); set constraints all immediate; commit"),
                     "C(BEGIN) C(INSERT 0 1) C(SET CONSTRAINTS) C(COMMIT) Z(I)");
    }

    void copyRowsMayComeBeforeTheSync()
    {
        Gated gated({.mode = model::Mode::Write});
        gated.client.send({wire::Parse{"", "copy teams (name) from stdin"}, wire::Bind{}, wire::Execute{}});
        gated.client.sendCopyData("One\n");
        gated.client.sendCopyDone();
        COMPARE_TEXT(gated.client.exchange({wire::Sync{}}), "1 2 G C(COPY 1) Z(I)");
        COMPARE_TEXT(gated.count("teams"), "9");
    }

    void aHeldCopyStreamsOnceApproved()
    {
        Gated gated;
        gated.client.send({wire::Query{"copy teams (name) from stdin"}});
        COMPARE_TEXT(gated.approve(2, "G"), "N(00000) G");
        gated.client.sendCopyData("One\nTwo\n");
        gated.client.sendCopyDone();
        COMPARE_TEXT(gated.client.receive(), "C(COPY 2) Z(I)");

        gated.client.send(extended("copy teams (name) from stdin"));
        COMPARE_TEXT(gated.approve(1, "G"), "N(00000) 1 2 G");
        gated.client.sendCopyData("Three\nFour\n");
        gated.client.sendCopyDone();
        COMPARE_TEXT(gated.client.exchange({wire::Sync{}}), "E(40001) Z(I)");
        COMPARE_TEXT(gated.count("teams"), "10");
    }

    void aConnectionLostInTheCommitIsInDoubt()
    {
        Gated gated({}, "create function slow() returns int language sql as 'select 1 from pg_sleep(600)'");
        gated.client.send(
            {wire::Query{"declare c cursor with hold for select slow(); delete from notes where id = 1"}});
        const auto held = gated.gate.nextPending();
        gated.gate.approve(held);
        const std::string sleeping = "pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
        QTRY_VERIFY_WITH_TIMEOUT(gated.count(sleeping) == "1", 60'000);
        gated.database.execute("select pg_terminate_backend(pid) from " + sleeping);
        QVERIFY(gated.client.receive().ends_with("closed"));
        gated.gate.awaitState(held.id, State::InDoubt);
    }

    void aClientThatLeavesStillGetsATrueOutcome()
    {
        Gated gated;
        auto blocker = gated.database.connect();
        std::optional<WireClient> client(gated.gate.url());
        client->send({wire::Query{"delete from notes where id = 1"}});
        const auto held = gated.gate.nextPending();
        blocker.executeScript("begin; select from notes where id = 1 for update");
        gated.gate.approve(held);
        QTRY_VERIFY_WITH_TIMEOUT(gated.count("pg_locks where not granted") == "1", 60'000);
        client.reset();
        blocker.query("rollback");
        gated.gate.awaitState(held.id, State::Succeeded);
        COMPARE_TEXT(gated.count("notes"), "1999");
    }
};

COUNTERSIGN_TEST(RunTest)

} // namespace countersign::test

#include "RunTest.moc"
