#include "ledger/Verify.h"
#include "support/Gate.h"
#include "support/Postgres.h"
#include "support/Registry.h"

using namespace countersign;
using model::RequestState;

/// Requests across what happens to the real gate and its clients.
class RequestLifeTest : public QObject {
    Q_OBJECT

private slots:
    void outlivesItsClient()
    {
        const test::Database database;
        test::Gate gate(database.url());
        std::optional<os::Process> client(deleteComments(gate));
        const auto held = gate.nextPending();
        client.reset();
        QTRY_VERIFY(!gate.record(held.id).summary.isAwaited);

        gate.approve(held);
        gate.awaitState(held.id, RequestState::Approved);
        QVERIFY(database.value("select count(*) from comments") != "0");
        QCOMPARE(os::run(deleteComments(gate), std::chrono::minutes(1)).status, 0);
        gate.awaitState(held.id, RequestState::Succeeded);
        QCOMPARE(database.value("select count(*) from comments"), "0");
        QVERIFY(!ledger::verify(gate.ledger()).fault);
    }

    void takesAnApproverEnrolledWhileItWaits()
    {
        const test::Database database;
        test::Gate gate(database.url(), {.approvals = 2});
        os::Process client(deleteComments(gate));
        const auto held = gate.nextPending();
        gate.approve(held);

        const auto bob = signing::SigningKey::generate();
        const auto receipt = signing::makeReceipt(held.document, {model::DecisionKind::Approve, test::Gate::target},
                                                  os::now(), signing::signerFor(bob));
        QVERIFY(std::holds_alternative<signing::Refusal>(gate.connect().decide(held.id, receipt)));
        gate.enrol("bob", bob.publicKey());
        QVERIFY(std::holds_alternative<control::Accepted>(gate.connect().decide(held.id, receipt)));
        QCOMPARE(client.waitFor(std::chrono::minutes(1)), 0);
    }

    void endsWithAGateThatIsKilled()
    {
        const test::Database database;
        test::Gate gate(database.url());
        const os::Process client(deleteComments(gate));
        const auto held = gate.nextPending();
        gate.restart(SIGKILL);
        QCOMPARE(gate.awaitState(held.id, RequestState::Withdrawn).document, held.document);
        QCOMPARE(gate.stop(), 0);
        QVERIFY(!ledger::verify(gate.ledger()).fault);
        QVERIFY(database.value("select count(*) from comments") != "0");
    }

private:
    static os::Command deleteComments(const test::Gate& gate)
    {
        return {.program = test::postgresProgram("psql"),
                .arguments = {"-X", gate.url(), "-c", "delete from comments"}};
    }
};

COUNTERSIGN_TEST(RequestLifeTest)
#include "RequestLifeTest.moc"
