#include "access/rules/RulesFile.h"
#include "gate/oversight/Overseen.h"
#include "ledger/Verify.h"
#include "support/Registry.h"

namespace countersign::test {

class GapRegisterTest : public QObject {
    Q_OBJECT

    using Kind = model::FindingKind;

    /// A sound file that has rules for those tables of the schema `public`.
    static access::RulesFile rulesFor(const std::vector<std::string>& tables)
    {
        access::RulesFile file{.name = "access.toml", .sha256 = "rules", .rules = {.personas = {{.name = "member"}}}};
        for (const auto& table : tables) {
            file.rules.tables[{"public", table}] = {};
            file.sha256 += table;
        }
        return file;
    }

    static model::Access found(std::vector<model::Finding> findings, std::string rulesSha256 = "rules")
    {
        return {.findings = std::move(findings), .rulesSha256 = std::move(rulesSha256)};
    }

    static model::Finding noRule(const std::string& table) { return {Kind::Gap, "No rule.", "public." + table}; }
    static model::Finding leak() { return {Kind::Leak, "It leaks.", "public.a", "member", model::Operation::Select}; }

private slots:
    void keepsOneGapForATargetRelationAndCause()
    {
        Overseen gate;
        std::vector<std::size_t> told;
        const auto subscription = gate.gaps->listen([&](std::size_t open) { told.push_back(open); });
        const os::Time first = gate.office.now;
        gate.gaps->noteRules("app", rulesFor({}));
        gate.gaps->noteReview("app", "r1", found({leak(), noRule("a"), noRule("a"), {Kind::Advice, "Add an index."}}));
        gate.office.now += std::chrono::hours(1);
        gate.gaps->noteReview("other", "r2", found({noRule("a")}));
        gate.gaps->noteReview("app", "r3", found({noRule("b"), {Kind::Gap, "In other words.", "public.a"}}));
        gate.gaps->noteReview("app", "r4", found({}));

        const auto gaps = gate.gaps->gaps();
        QCOMPARE(told, (std::vector<std::size_t>{1, 2, 3}));
        QCOMPARE(gaps.at(0).count, 2);
        QVERIFY(gaps.at(0).request == "r3" && gaps.at(0).firstSeen == first && gaps.at(0).lastSeen == gate.office.now);
        gate.restart();
        QVERIFY(gate.gaps->gaps() == gaps);
    }

    void aRuleClosesOnlyWhatLackedIt()
    {
        Overseen gate;
        gate.gaps->noteRules("app", rulesFor({"c"}));
        gate.gaps->noteReview(
            "app", "r",
            found({noRule("a"), noRule("b"), {Kind::Gap, "It stays empty.", "public.c"}, {Kind::Gap, "No twin."}},
                  "rulesc"));
        gate.restart();
        gate.gaps->noteRules("other", rulesFor({"a"}));
        QCOMPARE(gate.gaps->gaps().size(), 4U);

        gate.gaps->noteRules("app", rulesFor({"a", "c"}), "alice");
        QCOMPARE(gate.gaps->gaps().size(), 3U);
        QVERIFY(gate.gaps->gaps().back().finding == noRule("b"));
        QVERIFY(gate.gaps->gaps().back().rulesSha256 == "rulesac");
        const auto closure = gate.recorded<ledger::GapClosed>().at(0);
        QVERIFY(closure.why == model::GapClosure::Covered && closure.approver == "alice");
    }

    void aSoundFileClosesTheGapsOfAMissingOrMistakenOne()
    {
        Overseen gate;
        auto mistaken = rulesFor({});
        mistaken.mistake = {3, "unknown key"};
        gate.gaps->noteReview("app", "r1", found({{Kind::Gap, "The target has no rules."}}, ""));
        gate.gaps->noteRules("app", mistaken);
        gate.gaps->noteReview("app", "r2", found({{Kind::Gap, "Line 3 has a mistake."}}));
        QCOMPARE(gate.gaps->gaps().size(), 2U);
        gate.gaps->noteRules("app", rulesFor({"a"}));
        QVERIFY(gate.gaps->gaps().empty());
    }

    void driftRaisesFaultsUntilTheyAreMended()
    {
        Overseen gate;
        gate.gaps->noteDrift("app", "+policy", found({leak(), {Kind::Advice, "Add an index."}}));
        gate.gaps->noteRules("app", rulesFor({"a"}));
        gate.gaps->noteCheck("app", found({leak()}));
        gate.gaps->noteCheck("app", found({{Kind::Gap, "No twin."}}));
        QCOMPARE(gate.gaps->gaps().size(), 1U);
        QVERIFY(gate.gaps->gaps().at(0).kind == model::GapKind::Drift && gate.gaps->gaps().at(0).diff == "+policy");
        gate.gaps->noteCheck("app", found({noRule("b")}));
        QVERIFY(gate.gaps->gaps().empty());
        QVERIFY(gate.recorded<ledger::GapClosed>().at(0).why == model::GapClosure::Mended);
    }

    void aDismissalLastsUntilItIsSeenAgain()
    {
        Overseen gate;
        gate.gaps->noteReview("app", "r1", found({noRule("a")}));
        const std::string id = gate.gaps->gaps().at(0).id;
        QCOMPARE(gate.perform(gate.sign(model::DismissGap{id})), "accepted");
        gate.restart();
        QVERIFY(!gate.gaps->isOpen(id));
        QVERIFY(gate.recorded<ledger::GapClosed>().at(0) ==
                (ledger::GapClosed{id, model::GapClosure::Dismissed, "alice", "Only test data"}));
        QVERIFY(!ledger::verify(gate.office.ledgerFile()).fault);
        gate.gaps->noteReview("app", "r2", found({noRule("a")}));
        QVERIFY(gate.gaps->gaps().at(0).id != id);
    }

    void aDismissalOutlastsTheLossOfItsClosure()
    {
        Overseen gate;
        gate.gaps->noteReview("app", "r", found({noRule("a"), noRule("b")}));
        gate.office.settle();
        const std::string id = gate.gaps->gaps().at(0).id;
        gate.office.breakLedger("gap_closed");
        QCOMPARE(gate.perform(gate.sign(model::DismissGap{id})), "accepted");
        gate.office.mendLedger();
        gate.restart();
        QVERIFY(!gate.gaps->isOpen(id));
        QCOMPARE(gate.gaps->gaps().size(), 1U);
        QCOMPARE(gate.recorded<ledger::GapClosed>().at(0).approver, "alice");
        QVERIFY(!ledger::verify(gate.office.ledgerFile()).fault);
    }

    void losesNothingWhileTheLedgerFails()
    {
        Overseen gate;
        gate.office.breakLedger("gap_opened");
        gate.gaps->noteRules("app", rulesFor({}));
        gate.gaps->noteReview("app", "r", found({noRule("a"), noRule("b")}));
        gate.office.settle();
        gate.gaps->noteRules("app", rulesFor({"a"}));
        gate.office.settle();
        gate.office.mendLedger();
        gate.gaps->tick();
        gate.restart();
        QCOMPARE(gate.gaps->gaps().size(), 1U);
        QVERIFY(gate.gaps->gaps().at(0).finding == noRule("b"));
    }
};

COUNTERSIGN_TEST(GapRegisterTest)

} // namespace countersign::test

#include "GapRegisterTest.moc"
