#include "Office.h"
#include "ledger/Verify.h"
#include "model/Encoding.h"
#include "signing/SshSignature.h"
#include "support/Registry.h"

using namespace countersign;
using namespace std::chrono_literals;
using model::RequestState;
using test::Office;

class QueueDecisionsTest : public QObject {
    Q_OBJECT

private slots:
    void recordsEveryRefusedAttempt()
    {
        Office office;
        const auto& client = office.hold();
        const auto good = office.approval(client.id, office.alice);
        const auto resigned = [&](const std::function<void(model::Decision&)>& change) {
            auto decision = model::decodeDecision(good.decision);
            change(decision);
            const auto bytes = model::encode(decision);
            return model::Receipt{bytes, signing::signMessage(office.alice, bytes)};
        };
        const std::vector<std::pair<std::string, model::Receipt>> attempts{
            {"forged", {good.decision, "not a signature"}},
            {"forged", {good.decision + " ", good.signature}},
            {"unenrolled", office.approval(client.id, signing::SigningKey::generate())},
            {"malformed", {"{", signing::signMessage(office.alice, "{")}},
            {"other_gate", resigned([](auto& decision) { decision.gate = "SHA256:other"; })},
            {"other_request", office.approval(office.hold(Office::draft("9")).id, office.alice)},
            {"hash_mismatch", resigned([](auto& decision) { decision.requestSha256.assign(64, '0'); })},
            {"expired", resigned([](auto& decision) { decision.time -= 2h; })},
            {"missing_confirmation", resigned([](auto& decision) { decision.confirm.clear(); })}};
        for (const auto& attempt : attempts) {
            QCOMPARE(office.decide(client.id, attempt.second), attempt.first);
        }

        std::vector<std::pair<std::string, model::Receipt>> recorded;
        for (const auto& entry : ledger::Reader(office.ledgerFile()).entries(0, 1000)) {
            if (const auto* refused = std::get_if<ledger::DecisionRefused>(&entry.event)) {
                recorded.emplace_back(refused->cause, refused->attempt);
            }
        }
        QCOMPARE(recorded, attempts);
        QVERIFY(client.receipts.empty() && client.refusals.empty());
        QCOMPARE(office.decide(client.id, good), "accepted");
    }

    void acceptsAReceiptOnce()
    {
        Office office;
        const auto& client = office.hold();
        const auto receipt = office.approval(client.id, office.alice);
        QCOMPARE(office.decide(client.id, receipt), "accepted");
        QCOMPARE(office.decide(client.id, receipt), "replayed");
        office.queue->finish(client.id, {RequestState::Succeeded});
        const auto& again = office.hold();
        QCOMPARE(office.decide(client.id, receipt), "replayed");
        QCOMPARE(office.decide(again.id, receipt), "other_request");
        QCOMPARE(client.receipts.size(), 1U);
        QVERIFY(again.receipts.empty());
    }

    void letsTheFirstDecisionWinBeforeItIsOnDisk()
    {
        Office office;
        const auto& client = office.hold();
        std::optional<queue::DecisionResult> first;
        office.queue->decide(client.id, office.sign(client.id, office.bob, {.reason = "Not on a Friday"}),
                             [&](auto result) { first = std::move(result); });
        QCOMPARE(office.approve(client.id), "not_pending");
        QCOMPARE(std::get<queue::Acceptance>(first.value()).summary.state, RequestState::Rejected);
        QVERIFY(client.receipts.empty());
        QCOMPARE(client.refusals.at(0).kind, queue::Refusal::Kind::Rejected);
        QCOMPARE(client.refusals.at(0).detail, "Not on a Friday");
    }

    void needsDistinctApproversAndTakesTheLowestCap()
    {
        Office office;
        const auto alicesLaptop = signing::SigningKey::generate();
        office.approvers.push_back({"alice", alicesLaptop.publicKey()});
        office.config.targets["app"].approvals = 2;
        office.reload();
        const auto& client = office.hold();
        QCOMPARE(office.decide(client.id, office.approval(client.id, office.alice, 3)), "accepted");
        QCOMPARE(office.decide(client.id, office.approval(client.id, alicesLaptop)), "replayed");
        QCOMPARE(office.state(client.id), RequestState::Pending);

        QCOMPARE(office.decide(client.id, office.approval(client.id, office.bob)), "accepted");
        QCOMPARE(client.receipts.at(0).decision().maxRows, 3);
        QCOMPARE(ledger::verify(office.ledgerFile()).receipts, 2);
    }

    void stopsCountingALapsedApproval()
    {
        Office office;
        office.config.targets["app"].approvals = 2;
        office.reload();
        const auto& client = office.hold();
        QCOMPARE(office.approve(client.id), "accepted");
        office.wait(1h);
        QCOMPARE(office.decide(client.id, office.approval(client.id, office.bob)), "accepted");
        QVERIFY(client.receipts.empty());
        QCOMPARE(office.approve(client.id), "accepted");
        QCOMPARE(client.receipts.size(), 1U);
    }

    void needsTheApproverStillEnrolledAtTheLastMoment()
    {
        Office office;
        const auto& client = office.hold();
        office.queue->decide(client.id, office.approval(client.id, office.alice), [](const auto&) {});
        office.step();
        office.approvers.erase(office.approvers.begin());
        office.reload();
        QVERIFY(client.receipts.empty());
        QVERIFY(client.refusals.at(0).detail.find("no longer enrolled") != std::string::npos);
        QCOMPARE(office.state(client.id), RequestState::Expired);
    }
};

COUNTERSIGN_TEST(QueueDecisionsTest)
#include "QueueDecisionsTest.moc"
