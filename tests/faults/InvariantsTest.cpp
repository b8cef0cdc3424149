#include "faults/check/Invariants.h"
#include "model/Encoding.h"
#include "signing/Decide.h"
#include "support/Registry.h"

#include <algorithm>

namespace countersign::faults {
namespace {

using model::DecisionKind;
using model::RequestState;

/// A history with nothing wrong: three requests that succeeded, were rejected and are in doubt, a passed write, and an
/// answered question.
struct SoundHistory : History {
    SoundHistory()
    {
        ledger.emplace_back(ledger::GateStarted{});
        addRequest("first", "held_1", DecisionKind::Approve, RequestState::Succeeded, Told::Committed);
        addRequest("second", "held_2", DecisionKind::Reject, RequestState::Rejected, Told::NotCommitted);
        addRequest("third", "held_3", DecisionKind::Approve, RequestState::InDoubt, Told::Nothing);
        ledger.emplace_back(ledger::WritePassed{.statements = {{.sql = "insert into effects values ('passed_4')"}}});
        testimony.sendings.emplace("passed_4", Told::Committed);
        executions = {"held_1", "held_3", "passed_4"};
        commits = {"held_1", "passed_4"};
        ledger.emplace_back(ledger::GapOpened{{.id = "why"}});
        ledger.emplace_back(ledger::GapClosed{"why", model::GapClosure::Answered});
        testimony.questions = testimony.answeredQuestions = {"why"};
    }

    void addRequest(const model::RequestId& id, const Mark& mark, DecisionKind kind, RequestState outcome, Told told)
    {
        const auto document =
            model::encode(model::Request{.id = id, .statements = {{.sql = "delete $1", .parameters = {mark}}}});
        const auto decision = model::encode(signing::decisionOn(document, {.kind = kind}, os::now()));
        ledger.emplace_back(ledger::RequestOpened{id});
        ledger.emplace_back(ledger::RequestReviewed{.request = id, .document = document});
        ledger.emplace_back(ledger::DecisionAccepted{id, {.receipt = {decision}}});
        if (kind == DecisionKind::Approve) {
            ledger.emplace_back(ledger::RunStarted{id});
        }
        ledger.emplace_back(ledger::RequestClosed{id, {outcome}});
        testimony.sendings.emplace(mark, told);
        testimony.requests.insert(id);
        testimony.signedDecisions.insert(decision);
        testimony.acceptedDecisions.insert(decision);
    }

    /// Where the ledger has the event of that type with so many of them before it.
    template <typename Event>
    auto place(int earlier = 0)
    {
        return std::ranges::find_if(
            ledger, [&](const ledger::Event& event) { return std::holds_alternative<Event>(event) && earlier-- == 0; });
    }

    template <typename Event>
    Event& event(int earlier = 0)
    {
        return std::get<Event>(*place<Event>(earlier));
    }

    template <typename Event>
    void lose(int earlier = 0)
    {
        ledger.erase(place<Event>(earlier));
    }

    void endAs(int request, RequestState state) { event<ledger::RequestClosed>(request).outcome.state = state; }
};

struct Forgery {
    const char* name;
    Invariant invariant;
    /// A part of what must be reported.
    const char* words;
    void (*doctor)(SoundHistory&);
};

const std::vector<Forgery>& forgeries()
{
    using enum Invariant;
    using H = SoundHistory;
    static const std::vector<Forgery> all{
        {"a rejected change ran", OnlyWithAReceipt, "held_2 ran 1 times on 0",
         [](H& h) { h.executions.insert("held_2"); }},
        {"a change ran with no request", OnlyWithAReceipt, "held_9 ran 1 times on 0",
         [](H& h) { h.executions.insert("held_9"); }},
        {"a change ran twice", OnlyWithAReceipt, "held_3 ran 2 times on 1",
         [](H& h) { h.executions.insert("held_3"); }},
        {"a passed write ran twice", OnlyWithAReceipt, "passed_4 was sent 1 times",
         [](H& h) { h.executions.insert("passed_4"); }},
        {"the server's log is not read", OnlyWithAReceipt, "more effects", [](H& h) { h.executions.clear(); }},
        {"nobody signed", OnlyWithAReceipt, "first was started with no approval",
         [](H& h) { h.testimony.signedDecisions.clear(); }},
        {"a receipt served another request", OnlyWithAReceipt, "third was started with no approval",
         [](H& h) { h.event<ledger::DecisionAccepted>(2).accepted = h.event<ledger::DecisionAccepted>().accepted; }},
        {"a receipt served twice", OnlyWithAReceipt, "started 2 times",
         [](H& h) { h.ledger.emplace_back(ledger::RunStarted{"first"}); }},

        {"a run is not recorded", TrueOutcomes, "held_1 ran 1 times", [](H& h) { h.lose<ledger::RunStarted>(); }},
        {"a passed write is not recorded", TrueOutcomes, "passed_4 ran", [](H& h) { h.lose<ledger::WritePassed>(); }},
        {"a commit is called failed", TrueOutcomes, "held_1 was committed 1",
         [](H& h) { h.endAs(0, RequestState::Failed); }},
        {"a rollback is called succeeded", TrueOutcomes, "held_3 was committed 0",
         [](H& h) { h.endAs(2, RequestState::Succeeded); }},
        {"a run is called withdrawn", TrueOutcomes, "held_3 ran", [](H& h) { h.endAs(2, RequestState::Withdrawn); }},
        {"a rejection is called withdrawn", TrueOutcomes, "second has a rejection",
         [](H& h) { h.endAs(1, RequestState::Withdrawn); }},
        {"what never started is in doubt", TrueOutcomes, "second never started",
         [](H& h) { h.endAs(1, RequestState::InDoubt); }},
        {"a request never ends", TrueOutcomes, "0 outcomes", [](H& h) { h.lose<ledger::RequestClosed>(1); }},
        {"a request never began", TrueOutcomes, "0 openings", [](H& h) { h.lose<ledger::RequestOpened>(1); }},
        {"a request is decided after a restart", TrueOutcomes, "first was not closed",
         [](H& h) { h.ledger.insert(h.place<ledger::DecisionAccepted>(), ledger::GateStarted{}); }},
        {"a request stays open after a restart", TrueOutcomes, "first was not closed",
         [](H& h) {
             h.ledger.push_back(*h.place<ledger::RequestClosed>());
             *h.place<ledger::RequestClosed>() = ledger::GateStarted{};
         }},

        {"the ledger is damaged", TrueAnswers, "does not verify", [](H& h) { h.ledgerFault = "Entry 3 is altered."; }},
        {"a client hangs", TrueAnswers, "hanging", [](H& h) { h.testimony.complaints = {"It was left hanging."}; }},
        {"a commit that was told is lost", TrueAnswers, "passed_4 was committed 0",
         [](H& h) { h.commits.erase("passed_4"); }},
        {"a refusal was committed", TrueAnswers, "held_1 was committed 1",
         [](H& h) { h.testimony.sendings.find("held_1")->second = Told::NotCommitted; }},
        {"an id is forgotten", TrueAnswers, "request fourth", [](H& h) { h.testimony.requests.insert("fourth"); }},
        {"a decision is forgotten", TrueAnswers, "decision", [](H& h) { h.lose<ledger::DecisionAccepted>(1); }},
        {"a question is forgotten", TrueAnswers, "the question why", [](H& h) { h.lose<ledger::GapOpened>(); }},
        {"an answer is forgotten", TrueAnswers, "answer to question why", [](H& h) { h.lose<ledger::GapClosed>(); }},

        {"something is left", NothingLeftBehind, "A lock", [](H& h) { h.leftovers = {"A lock is still there."}; }},
    };
    return all;
}

} // namespace

class InvariantsTest : public QObject {
    Q_OBJECT

private slots:
    void aSoundHistoryPasses()
    {
        SoundHistory history;
        QVERIFY(violationsIn(history).empty());
        // What is in doubt may have gone either way.
        history.commits.insert("held_3");
        QVERIFY(violationsIn(history).empty());
    }

    void aDoctoredHistoryFails_data()
    {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; const auto& forgery : forgeries()) {
            QTest::newRow(forgery.name) << index++;
        }
    }

    void aDoctoredHistoryFails()
    {
        QFETCH(const std::size_t, index);
        const auto& forgery = forgeries()[index];
        SoundHistory history;
        forgery.doctor(history);
        QVERIFY(std::ranges::any_of(violationsIn(history), [&](const Violation& violation) {
            return violation.invariant == forgery.invariant && violation.what.find(forgery.words) != std::string::npos;
        }));
    }
};

COUNTERSIGN_TEST(InvariantsTest)

} // namespace countersign::faults

#include "InvariantsTest.moc"
