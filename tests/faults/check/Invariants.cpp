#include "faults/check/Invariants.h"

#include "faults/check/Account.h"
#include "model/Encoding.h"
#include "model/Names.h"
#include "signing/Digest.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::faults {
namespace {

using State = model::RequestState;

class Inquest {
public:
    explicit Inquest(const History& history)
        : m_history(history)
        , m_testimony(history.testimony)
        , m_account(history.ledger)
    {
    }

    std::vector<Violation> hold() &&
    {
        for (const auto& mark : allMarks()) {
            checkLeaveToRun(mark);
            checkOutcomesAgainstTarget(mark);
            checkWhatAgentsWereTold(mark);
        }
        for (const auto& [id, story] : m_account.stories) {
            checkReceipts(id, story);
            checkEnding(id, story);
        }
        checkLedgerHasWhatWasTold();
        if (m_history.ledgerFault) {
            report(Invariant::TrueAnswers, "The ledger does not verify: {}", *m_history.ledgerFault);
        }
        for (const auto& complaint : m_testimony.complaints) {
            report(Invariant::TrueAnswers, "{}", complaint);
        }
        for (const auto& leftover : m_history.leftovers) {
            report(Invariant::NothingLeftBehind, "{}", leftover);
        }
        return std::move(m_violations);
    }

private:
    template <typename... Arguments>
    void report(Invariant invariant, fmt::format_string<Arguments...> layout, Arguments&&... arguments)
    {
        m_violations.push_back({invariant, fmt::format(layout, std::forward<Arguments>(arguments)...)});
    }

    [[nodiscard]] std::set<Mark> allMarks() const
    {
        std::set<Mark> marks(m_history.executions.begin(), m_history.executions.end());
        marks.insert(m_history.commits.begin(), m_history.commits.end());
        for (const auto& [mark, told] : m_testimony.sendings) {
            marks.insert(mark);
        }
        for (const auto& [mark, id] : m_account.requestsOfMark) {
            marks.insert(mark);
        }
        return marks;
    }

    /// Whether it has such a decision, which an approver did sign, and for these very bytes.
    [[nodiscard]] bool wasDecided(const Story& story, model::DecisionKind kind) const
    {
        return std::ranges::any_of(story.decisions, [&](const std::string& bytes) {
            const auto decision = model::decodeDecision(bytes);
            return decision.kind == kind && decision.requestSha256 == signing::sha256Hex(story.document) &&
                   m_testimony.signedDecisions.contains(bytes);
        });
    }

    void checkLeaveToRun(const Mark& mark)
    {
        const auto ran = std::max(m_history.executions.count(mark), m_history.commits.count(mark));
        const auto isApproved = [this](const Story& story) { return wasDecided(story, model::DecisionKind::Approve); };
        if (const auto receipts = m_account.count(mark, isApproved); isHeld(mark) && ran > receipts) {
            report(Invariant::OnlyWithAReceipt, "{} ran {} times on {} receipts.", mark, ran, receipts);
        }
        if (const auto sent = m_testimony.sendings.count(mark); ran > sent) {
            report(Invariant::OnlyWithAReceipt, "{} was sent {} times, and ran {} times.", mark, sent, ran);
        }
        // Otherwise a log that is misread would make all of this pass.
        if (m_history.commits.count(mark) > m_history.executions.count(mark)) {
            report(Invariant::OnlyWithAReceipt, "{} has more effects than the target's log explains.", mark);
        }
    }

    void checkReceipts(const model::RequestId& id, const Story& story)
    {
        if (story.decisions.size() > 1 || story.runs > 1) {
            report(Invariant::OnlyWithAReceipt, "Request {} was decided {} times, and started {} times.", id,
                   story.decisions.size(), story.runs);
        }
        if (story.runs > 0 && !wasDecided(story, model::DecisionKind::Approve)) {
            report(Invariant::OnlyWithAReceipt, "Request {} was started with no approval that was signed for it.", id);
        }
    }

    void checkOutcomesAgainstTarget(const Mark& mark)
    {
        const auto ran = m_history.executions.count(mark);
        const auto ranByLedger = [](const Story& story) {
            return story.runs > 0 && !story.endedAs(State::Withdrawn) && !story.endedAs(State::Expired);
        };
        const auto recorded = isHeld(mark) ? m_account.count(mark, ranByLedger) : m_account.passedWrites.count(mark);
        if (ran > recorded) {
            report(Invariant::TrueOutcomes, "{} ran {} times, and the ledger has {} of them.", mark, ran, recorded);
        }
        const auto committed = m_history.commits.count(mark);
        const auto succeeded =
            m_account.count(mark, [](const Story& story) { return story.endedAs(State::Succeeded); });
        const auto inDoubt = m_account.count(mark, [](const Story& story) { return story.endedAs(State::InDoubt); });
        if (isHeld(mark) && (committed < succeeded || committed > succeeded + inDoubt)) {
            report(Invariant::TrueOutcomes, "{} was committed {} times, and the ledger has {} succeeded, {} in doubt.",
                   mark, committed, succeeded, inDoubt);
        }
    }

    void checkEnding(const model::RequestId& id, const Story& story)
    {
        if (story.openings != 1 || story.outcomes.size() != 1) {
            report(Invariant::TrueOutcomes, "Request {} has {} openings and {} outcomes.", id, story.openings,
                   story.outcomes.size());
            return;
        }
        const auto outcome = model::nameOf(story.outcomes.front());
        if (story.runs == 0 && (story.endedAs(State::Succeeded) || story.endedAs(State::InDoubt))) {
            report(Invariant::TrueOutcomes, "Request {} never started, and ended as {}.", id, outcome);
        }
        if (const bool isRejected = wasDecided(story, model::DecisionKind::Reject);
            isRejected != story.endedAs(State::Rejected)) {
            report(Invariant::TrueOutcomes, "Request {} has {} rejection, and ended as {}.", id,
                   isRejected ? "a" : "no", outcome);
        }
        if (story.hasOutlivedItsGate) {
            report(Invariant::TrueOutcomes, "Request {} was not closed when the gate started again.", id);
        }
    }

    void checkWhatAgentsWereTold(const Mark& mark)
    {
        std::map<Told, std::size_t> told;
        for (auto [next, last] = m_testimony.sendings.equal_range(mark); next != last; ++next) {
            ++told[next->second];
        }
        const auto committed = m_history.commits.count(mark);
        if (committed < told[Told::Committed] || committed > told[Told::Committed] + told[Told::Nothing]) {
            report(Invariant::TrueAnswers, "{} was committed {} times, and its agent heard of {} commits, {} refusals.",
                   mark, committed, told[Told::Committed], told[Told::NotCommitted]);
        }
    }

    void checkLedgerHasWhatWasTold()
    {
        std::set<model::RequestId> opened;
        std::multiset<std::string> decisions;
        for (const auto& [id, story] : m_account.stories) {
            if (story.openings > 0) {
                opened.insert(id);
            }
            decisions.insert(story.decisions.begin(), story.decisions.end());
        }
        requireAll("request", m_testimony.requests, opened);
        requireAll("decision", m_testimony.acceptedDecisions, decisions);
        requireAll("question", m_testimony.questions, m_account.questions);
        requireAll("answer to question", m_testimony.answeredQuestions, m_account.answeredQuestions);
    }

    template <typename Set>
    void requireAll(std::string_view kind, const Set& told, const Set& recorded)
    {
        std::vector<std::string> missing;
        std::ranges::set_difference(told, recorded, std::back_inserter(missing));
        for (const auto& item : missing) {
            report(Invariant::TrueAnswers, "A client was told of the {} {}, which the ledger lacks.", kind, item);
        }
    }

    const History& m_history;
    const Testimony& m_testimony;
    Account m_account;
    std::vector<Violation> m_violations;
};

} // namespace

std::vector<Violation> violationsIn(const History& history)
{
    return Inquest(history).hold();
}

} // namespace countersign::faults
