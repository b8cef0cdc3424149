#include "Office.h"
#include "ledger/Verify.h"
#include "queue/Ticket.h"
#include "support/Registry.h"

using namespace countersign;
using namespace std::chrono_literals;
using model::RequestState;
using test::Office;

class QueueTest : public QObject {
    Q_OBJECT

private slots:
    void anExcerptCountsTheStatementsThatItLeavesOut()
    {
        const model::Request request{.statements = {{.sql = "update t set n = 1"}, {.sql = "drop table c"}}};
        QCOMPARE(queue::openingOf(request).excerpt, "This and 1 more: update t set n = 1");
    }

    void runsARequestFromOpeningToOutcome()
    {
        Office office;
        std::vector<RequestState> heard;
        const auto listening = office.queue->listen([&](const auto& summary) { heard.push_back(summary.state); });
        const auto& client = office.hold();
        QCOMPARE(office.stored(client.id).summary.excerpt, "delete from teams where id = $1");

        office.queue->decide(client.id, office.approval(client.id, office.alice, 5), [](const auto&) {});
        office.step();
        QVERIFY(client.receipts.empty());
        office.settle();
        QCOMPARE(office.state(client.id), RequestState::Running);
        QCOMPARE(client.receipts.at(0).decision().maxRows, 5);
        QCOMPARE(client.receipts.at(0).request().expires, office.now + 24h);

        office.queue->withdraw(client.id, "too late");
        std::optional<RequestState> whenRecorded;
        office.queue->finish(client.id, {RequestState::Succeeded}, [&] { whenRecorded = office.state(client.id); });
        office.settle();
        QCOMPARE(whenRecorded, RequestState::Succeeded);
        using enum RequestState;
        QCOMPARE(heard, (std::vector{Reviewing, Pending, Approved, Running, Succeeded}));
        QVERIFY(office.queue->summaries().empty());
        QVERIFY(!ledger::verify(office.ledgerFile()).fault);
    }

    void expiresAnUndecidedRequest()
    {
        Office office;
        const auto& client = office.hold();
        office.wait(24h - 1s);
        QVERIFY(client.refusals.empty());
        office.wait(1s);
        QCOMPARE(client.refusals.at(0).kind, queue::Refusal::Kind::Expired);
        QCOMPARE(office.approve(client.id), "not_pending");
    }

    void saysNothingToAClientThatWithdrew()
    {
        Office office;
        const auto& client = office.hold();
        office.queue->withdraw(client.id, "Cancelled");
        QCOMPARE(office.approve(client.id), "not_pending");
        QCOMPARE(office.stored(client.id).outcome, (model::Outcome{RequestState::Withdrawn, "Cancelled"}));
        QVERIFY(client.receipts.empty() && client.refusals.empty());
    }

    void letsAResendJoin()
    {
        Office office;
        const auto& first = office.hold();
        QVERIFY(office.open().id != first.id);
        office.queue->leave(first.id);
        QVERIFY(!office.queue->record(first.id)->summary.isAwaited);

        const auto& second = office.open();
        QCOMPARE(second.id, first.id);
        QVERIFY(!second.needsReview);
        QCOMPARE(office.approve(first.id), "accepted");
        QVERIFY(first.receipts.empty());
        QCOMPARE(second.receipts.size(), 1U);
    }

    void letsAResendTakeOverAnUnfinishedReview()
    {
        Office office;
        const auto& first = office.open();
        const auto late = queue::documentOf(*office.queue->unreviewed(first.id), {.access = {model::Verdict::Holds}});
        office.queue->leave(first.id);
        const auto& second = office.hold();
        QCOMPARE(second.id, first.id);
        QVERIFY(second.needsReview);
        const auto document = office.stored(first.id).document;
        QVERIFY(!office.queue->unreviewed(first.id));
        QVERIFY(!office.queue->completeReview(late));
        office.settle();
        QCOMPARE(office.stored(first.id).document, document);
        QCOMPARE(office.queue->record(first.id)->whole().document, document);
    }

    void letsOnlyAnIdenticalResendUseAReceiptAndOnlyOnce()
    {
        Office office;
        const auto& first = office.hold();
        office.queue->leave(first.id);
        QCOMPARE(office.approve(first.id), "accepted");

        const std::vector<std::function<void(model::Request&)>> changes{
            [](auto& draft) { draft.agent.name = "other"; },
            [](auto& draft) { draft.statements[0].sql += " or true"; },
            [](auto& draft) { draft.statements[0].parameters[0] = std::nullopt; },
            [](auto& draft) { draft.target.role = "owner"; },
            [](auto& draft) { draft.target.searchPath = {"audit"}; },
            [](auto& draft) { draft.settings["DateStyle"] = "DMY"; },
            [](auto& draft) { draft.transaction = model::OpenTransaction(); }};
        for (const auto& change : changes) {
            auto draft = Office::draft();
            change(draft);
            QVERIFY(office.hold(draft).id != first.id);
        }
        QCOMPARE(office.state(first.id), RequestState::Approved);

        const auto& second = office.open();
        const auto& third = office.open();
        QVERIFY(second.receipts.empty());
        office.settle();
        QCOMPARE(second.receipts.size(), 1U);
        QVERIFY(third.id != first.id && third.receipts.empty() && first.receipts.empty());
    }

    void expiresAnUnusedReceiptEvenBetweenTicks()
    {
        Office office;
        const auto& first = office.hold();
        office.queue->leave(first.id);
        QCOMPARE(office.approve(first.id), "accepted");
        office.now += 1h;
        QVERIFY(office.hold().id != first.id);
        QCOMPARE(office.state(first.id), RequestState::Expired);
    }

    void withdrawsWhatLostItsTransaction()
    {
        Office office;
        auto draft = Office::draft();
        draft.transaction = model::OpenTransaction();
        const auto& client = office.hold(draft);
        office.queue->leave(client.id);
        office.settle();
        QCOMPARE(office.state(client.id), RequestState::Withdrawn);
    }

    void runsNothingForAClientThatLeftAtTheLastMoment()
    {
        Office office;
        const auto& client = office.hold();
        office.queue->decide(client.id, office.approval(client.id, office.alice), [](const auto&) {});
        office.step();
        office.queue->leave(client.id);
        office.settle();
        QVERIFY(client.receipts.empty() && client.refusals.empty());
        QCOMPARE(office.state(client.id), RequestState::Withdrawn);
    }

    void limitsEachAgent()
    {
        Office office;
        office.config.limits.pendingRequests = 1;
        office.reload();
        const auto& first = office.hold();
        QCOMPARE(office.open(Office::draft("9")).refusals.at(0).kind, queue::Refusal::Kind::TooMany);
        auto draft = Office::draft();
        draft.agent.name = "other";
        QVERIFY(office.open(draft).refusals.empty());
        office.queue->leave(first.id);
        QCOMPARE(office.open().id, first.id);
    }

    void endsWhatAReloadForbids()
    {
        Office office;
        const auto& client = office.hold();
        office.config.agents.erase("assistant");
        office.reload();
        QCOMPARE(client.refusals.at(0).kind, queue::Refusal::Kind::Withdrawn);
        QCOMPARE(office.open().refusals.size(), 1U);
    }

    void runsNothingThatItCannotRecord_data()
    {
        QTest::addColumn<bool>("isReviewed");
        QTest::newRow("request_opened") << false;
        QTest::newRow("request_reviewed") << false;
        QTest::newRow("decision_accepted") << true;
        QTest::newRow("run_started") << true;
    }

    void runsNothingThatItCannotRecord()
    {
        QFETCH(bool, isReviewed);
        Office office;
        office.breakLedger(QTest::currentDataTag());
        const auto& client = office.hold();
        if (isReviewed) {
            office.approve(client.id);
        }
        QVERIFY(client.receipts.empty());
        QCOMPARE(client.refusals.size(), 1U);
        QCOMPARE(client.refusals[0].kind, queue::Refusal::Kind::Unrecorded);
        QVERIFY(office.queue->summaries().empty());
    }

    void saysWhenARequestIsOnDisk()
    {
        Office office;
        std::vector<bool> answers;
        const auto submit = [&](const char* value) {
            const auto queued = office.queue->submit(Office::draft(value), [](const model::RequestId&) {}, {});
            office.queue->whenOpened(std::get<queue::Admission>(queued).id,
                                     [&](bool isRecorded) { answers.push_back(isRecorded); });
        };
        submit("1");
        QVERIFY(answers.empty());
        office.settle();
        submit("1");
        office.settle();
        office.breakLedger("request_opened");
        submit("2");
        office.settle();
        QCOMPARE(answers, (std::vector{true, true, false}));
    }

    void recordsAnOutcomeOnceTheLedgerRecovers()
    {
        Office office;
        const auto& client = office.hold();
        office.approve(client.id);
        office.breakLedger("request_closed");
        office.queue->finish(client.id, {RequestState::Succeeded});
        office.wait(1s);
        QCOMPARE(office.state(client.id), RequestState::Running);
        office.mendLedger();
        office.wait(1s);
        QCOMPARE(office.state(client.id), RequestState::Succeeded);
    }

    void recordsNothingOfARequestWithoutItsOpening()
    {
        Office office;
        office.breakLedger("request_opened");
        const auto& client = office.open();
        office.settle();
        QCOMPARE(client.refusals.at(0).kind, queue::Refusal::Kind::Unrecorded);
        for (const auto& entry : ledger::Reader(office.ledgerFile()).entries(0, 100)) {
            QVERIFY(!std::holds_alternative<ledger::RequestClosed>(entry.event));
        }
    }

    void recordsARejectionOnlyWithItsReceipt()
    {
        Office office;
        const auto& client = office.hold();
        office.breakLedger("decision_accepted");
        const auto rejection = office.sign(client.id, office.alice, {.reason = "No"});
        QCOMPARE(office.decide(client.id, rejection), "not_recorded");
        QCOMPARE(office.state(client.id), RequestState::Failed);
        QCOMPARE(client.refusals.at(0).kind, queue::Refusal::Kind::Unrecorded);
    }

    void aRejectionOutlastsTheLossOfItsOutcome()
    {
        Office office;
        const auto id = office.hold().id;
        office.breakLedger("request_closed");
        QCOMPARE(office.decide(id, office.sign(id, office.alice, {.reason = "No"})), "accepted");
        office.mendLedger();
        office.restart();
        QCOMPARE(office.stored(id).outcome, (model::Outcome{RequestState::Rejected, "No"}));
    }

    void noReceiptOvertakesTheEnrolmentOfItsKey()
    {
        Office office;
        const auto& client = office.hold();
        const auto carol = signing::SigningKey::generate();
        office.approvers.push_back({"carol", carol.publicKey()});
        office.breakLedger("configuration_loaded");
        office.reload();
        office.mendLedger();
        QCOMPARE(office.decide(client.id, office.approval(client.id, carol)), "accepted");
        QVERIFY(!ledger::verify(office.ledgerFile()).fault);
    }

    void closesLeftoversAfterARestart()
    {
        Office office;
        const auto reviewing = office.open(Office::draft("1")).id;
        const auto pending = office.hold(Office::draft("2")).id;
        const auto unused = office.hold(Office::draft("3")).id;
        const auto running = office.hold(Office::draft("4")).id;
        office.queue->leave(unused);
        office.approve(unused);
        office.approve(running);
        office.restart();
        for (const auto& id : {reviewing, pending, unused}) {
            QCOMPARE(office.state(id), RequestState::Withdrawn);
        }
        QCOMPARE(office.state(running), RequestState::InDoubt);
        QCOMPARE(office.approve(pending), "unknown_request");
        QVERIFY(office.hold(Office::draft("3")).receipts.empty());
    }
};

COUNTERSIGN_TEST(QueueTest)
#include "QueueTest.moc"
