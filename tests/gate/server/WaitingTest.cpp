#include "gate/server/Observations.h"

namespace countersign::test {

class WaitingTest : public QObject {
    Q_OBJECT

    static void holdAfter(Gated& gated, std::string_view earlier)
    {
        gated.client.query(earlier);
        gated.client.exchange({wire::Query{"delete from notes"}}, "N");
        gated.held = gated.gate.nextPending();
    }

private slots:
    void aTransactionThatBlocksIsRolledBack_data()
    {
        QTest::addColumn<QString>("locking");
        QTest::addColumn<QString>("blocked");
        QTest::newRow("row") << "update teams set name = 'Mine' where id = 1"
                             << "update teams set name = name where id = 1";
        QTest::newRow("table") << "update teams set name = 'Mine' where id = 1"
                               << "begin; lock teams; commit";
        QTest::newRow("advisory") << "select pg_advisory_xact_lock(7); update teams set name = 'Mine' where id = 1"
                                  << "select pg_advisory_xact_lock(7)";
    }

    void aTransactionThatBlocksIsRolledBack()
    {
        QFETCH(QString, locking);
        QFETCH(QString, blocked);
        Gated gated({.blockingTimeout = "100ms"});
        gated.client.query("begin");
        QVERIFY(gated.approve(locking.toStdString()).ends_with("C(UPDATE 1) Z(T)"));
        holdAfter(gated, "savepoint later");
        QVERIFY(gated.held.request.transaction.has_value());
        QVERIFY(mentions(gated.held.document, "set name = 'Mine'"));

        gated.database.execute("set lock_timeout = '60s'; " + blocked.toStdString());
        COMPARE_TEXT(gated.client.receive(), "E(40001) Z(E)");
        QVERIFY(mentions(gated.client.lastError()[wire::Diagnostic::Field::Hint], "one batch"));
        gated.gate.awaitState(gated.held.id, model::RequestState::Withdrawn);
        COMPARE_TEXT(gated.client.query("rollback to later"), "E(3B001) Z(E)");
        COMPARE_TEXT(gated.client.query("commit"), "C(ROLLBACK) Z(I)");
        COMPARE_TEXT(gated.client.value("select name from teams where id = 1"), "Team 1");
    }

    void aSessionLockThatBlocksClosesTheConnection()
    {
        Gated gated({.blockingTimeout = "100ms"});
        gated.client.send({wire::Query{"select pg_advisory_lock(7); delete from notes where id = 1"}});
        gated.approve();
        holdAfter(gated, "select 1");
        gated.database.execute("set lock_timeout = '60s'; select pg_advisory_lock(7)");
        COMPARE_TEXT(gated.client.receive(), "E(40001) closed");
    }

    void locksThatCannotBeWatchedAreGivenUp()
    {
        Gated gated;
        holdAfter(gated, "begin; select count(*) from teams");
        postgres::Connection superuser(server().superuserUrl());
        superuser.query("alter database " + gated.database.name() + " allow_connections false");
        const auto endOwnConnections = [&] {
            superuser.query("select pg_terminate_backend(pid) from pg_stat_activity "
                            "where datname = $1 and application_name like 'countersign-gate %'",
                            {gated.database.name()});
            return gated.gate.record(gated.held.id).summary.state;
        };
        QTRY_COMPARE_WITH_TIMEOUT(endOwnConnections(), model::RequestState::Withdrawn, patienceMilliseconds);
        COMPARE_TEXT(gated.client.receive(), "E(40001) Z(E)");
        QVERIFY(mentions(gated.client.lastError().message(), "could not tell"));
    }

    void aWaitThatTheTargetEndsGivesItsError()
    {
        Gated gated;
        const auto backend = gated.client.value("select pg_backend_pid()");
        holdAfter(gated, "begin; select count(*) from teams");
        gated.database.execute("select pg_terminate_backend(" + backend + ")");
        COMPARE_TEXT(gated.client.receive(), "E(57P01) closed");
        gated.gate.awaitState(gated.held.id, model::RequestState::Withdrawn);
    }

    void aHarmlessWaitOutlastsTheIdleTimeouts()
    {
        for (const std::string earlier : {"select 1", "begin; select count(*) from teams"}) {
            Gated gated({.blockingTimeout = "100ms"});
            gated.client.query("set idle_session_timeout = '2s'; set idle_in_transaction_session_timeout = '2s'");
            holdAfter(gated, earlier);
            QTest::qSleep(3000);
            gated.gate.approve(gated.held);
            QVERIFY(gated.client.receive().starts_with("C(DELETE 2000) Z"));
        }
    }
};

COUNTERSIGN_TEST(WaitingTest)

} // namespace countersign::test

#include "WaitingTest.moc"
