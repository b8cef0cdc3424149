#include "gate/support/Gated.h"

namespace countersign::test {

class StandingTest : public QObject {
    Q_OBJECT

private slots:
    void changedEvidenceRunsNothing_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("meanwhile");
        QTest::addColumn<QString>("difference");
        const QString remove = "delete from private.invoices where id = 1";
        QTest::newRow("swapped table") << remove
                                       << "alter table private.invoices rename to old;"
                                          "create table private.invoices as table private.old"
                                       << "other objects";
        QTest::newRow("new trigger") << remove
                                     << "create trigger t after delete on private.invoices"
                                        " for each row execute function private.cancel_jobs()"
                                     << "other effects";
        QTest::newRow("new cascade")
            << remove
            << "create table lines (invoice bigint references private.invoices on delete cascade);"
               "insert into lines values (1)"
            << "other relations";
        QTest::newRow("new dependant") << "alter table private.invoices drop cents cascade"
                                       << "create view totals as select sum(cents) from private.invoices"
                                       << "another schema change";
    }

    void changedEvidenceRunsNothing()
    {
        QFETCH(QString, sql);
        QFETCH(QString, meanwhile);
        QFETCH(QString, difference);
        Gated gated({.hasTwin = sql.startsWith("alter")});
        gated.client.send({wire::Query{sql.toStdString()}});
        gated.held = gated.gate.nextPending();
        gated.database.execute(meanwhile.toStdString());
        gated.gate.approve(gated.held);
        COMPARE_TEXT(gated.client.receive(), "N(00000) E(40001) Z(I)");
        const auto detail = gated.outcome(model::RequestState::Failed).detail;
        QVERIFY2(detail.find(difference.toStdString()) != std::string::npos, detail.c_str());
        COMPARE_TEXT(gated.count("private.invoices where cents > 0"), "12");
    }

    void anUnrelatedChangeIsNoObstacle()
    {
        Gated gated({.hasTwin = true});
        for (const std::string opening : {"select", "begin"}) {
            gated.client.query(opening);
            gated.client.send(
                {wire::Query{"alter table teams add c_" + opening + " text; delete from notes where id < 0"}});
            const auto held = gated.gate.nextPending();
            gated.database.execute("create table t_" + opening + " ()");
            gated.gate.approve(held);
            QVERIFY(gated.client.receive().starts_with("N(00000) C(ALTER TABLE) C(DELETE 0)"));
        }
    }

    void anApprovedStatementWaitsForLocksOnlySoLong()
    {
        Gated gated({.topToml = "lock_timeout = \"200ms\""});
        auto blocker = gated.database.connect();
        blocker.executeScript("begin; lock notes in share update exclusive mode");
        COMPARE_TEXT(gated.approve("set lock_timeout = 0; alter table notes add extra text"),
                     "N(00000) C(SET) E(55P03) Z(I)");
        gated.client.query("set lock_timeout = '1h'");
        COMPARE_TEXT(gated.approve("vacuum full notes"), "N(00000) E(55P03) Z(I)");
        COMPARE_TEXT(gated.client.value("show lock_timeout"), "1h");
    }
};

COUNTERSIGN_TEST(StandingTest)

} // namespace countersign::test

#include "StandingTest.moc"
