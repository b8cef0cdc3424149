#include "oversight/Digest.h"

#include "gate/oversight/Overseen.h"
#include "report/DigestText.h"
#include "support/Registry.h"

namespace countersign::test {

class DigestTest : public QObject {
    Q_OBJECT

    static model::RequestId decideViolation(Office& office, model::DecisionKind kind, const std::string& reason)
    {
        auto id = office.open(Office::draft(reason)).id;
        office.review(id, {.access = {.verdict = model::Verdict::Violated,
                                      .findings = {{model::FindingKind::Leak, "It leaks \"a value\"."},
                                                   {model::FindingKind::Advice, "Add an index."}}}});
        office.settle();
        office.decide(id, office.sign(id, office.bob, {kind, "app", std::nullopt, reason}));
        return id;
    }

    static model::Digest digestSince(const Office& office, os::Time since)
    {
        return oversight::compileDigest(ledger::Reader(office.ledgerFile()), {}, since, office.now);
    }

private slots:
    void listsThePeriodsOverrides()
    {
        Office office;
        decideViolation(office, model::DecisionKind::Approve, "Long ago");
        office.wait(std::chrono::minutes(5));
        const auto id = decideViolation(office, model::DecisionKind::Approve, "Public on purpose");
        decideViolation(office, model::DecisionKind::Reject, "No");
        office.approve(office.hold().id);

        const auto digest = digestSince(office, office.now);
        QCOMPARE(digest.overrides.size(), 1U);
        const model::Override& approval = digest.overrides.front();
        QVERIFY(approval.request.id == id && approval.approver == "bob" && approval.reason == "Public on purpose");
        QCOMPARE(approval.faults.size(), 1U);
        QVERIFY(digest.unanswered.empty());
        QCOMPARE(digestSince(office, {}).overrides.size(), 2U);

        QVERIFY(report::digestSummary(digest) == "1 overridden violation");
        QVERIFY(QString::fromStdString(report::renderDigest(digest)).contains("delete from teams"));
        const auto mail = QString::fromStdString(report::renderDigestMail(digest, "SHA256:gate"));
        QVERIFY2(mail.contains("Public on purpose") && !mail.contains("delete from") && !mail.contains("a value"),
                 qPrintable(mail));
    }

    void listsWhatNobodyAnswered()
    {
        using namespace std::chrono_literals;
        Overseen gate;
        Office& office = gate.office;
        office.hold(Office::draft("expired before the period"));
        office.wait(24h);
        const auto expired = office.hold(Office::draft("expired")).id;
        office.wait(23h);
        const os::Time since = office.now;
        office.queue->withdraw(office.hold(Office::draft("cancelled at once")).id, "Cancelled");
        const auto givenUp = office.hold(Office::draft("given up")).id;
        const auto replaced = office.hold(Office::draft("reviewed again")).id;
        office.wait(1h);
        gate.perform(gate.sign(model::SaveRules{.request = replaced}));
        office.queue->withdraw(replaced, "Reviewed again");
        office.queue->withdraw(givenUp, "Cancelled");
        const auto waiting = office.hold(Office::draft("waiting")).id;

        std::vector<model::RequestId> ids;
        for (const auto& request : digestSince(office, since).unanswered) {
            ids.push_back(request.id);
        }
        QCOMPARE(ids, (std::vector{waiting, givenUp, expired}));
    }
};

COUNTERSIGN_TEST(DigestTest)

} // namespace countersign::test

#include "DigestTest.moc"
