#include "faults/check/Account.h"

#include "model/Encoding.h"

#include <algorithm>
#include <utility>

namespace countersign::faults {
namespace {

std::set<Mark> marksOf(const std::vector<model::Statement>& statements)
{
    std::set<Mark> marks;
    for (const auto& statement : statements) {
        marks.merge(marksIn(statement.sql));
        for (const auto& value : statement.parameters) {
            marks.merge(marksIn(value.value_or("")));
        }
    }
    return marks;
}

class Bookkeeper {
public:
    explicit Bookkeeper(Account& account)
        : m_account(account)
    {
    }

    void operator()(const ledger::GateStarted& /*event*/)
    {
        ++m_life;
        m_inherited.merge(m_open);
    }

    void operator()(const ledger::RequestOpened& event)
    {
        for (const auto& id : std::exchange(m_inherited, {})) {
            m_account.stories[id].hasOutlivedItsGate = true;
        }
        Story& story = m_account.stories[event.request];
        ++story.openings;
        story.life = m_life;
        m_open.insert(event.request);
    }

    void operator()(const ledger::RequestReviewed& event)
    {
        Story& story = continued(event.request);
        story.document = event.document;
        story.marks = marksOf(model::decodeRequest(event.document).statements);
        for (const auto& mark : story.marks) {
            m_account.requestsOfMark.emplace(mark, event.request);
        }
    }

    void operator()(const ledger::DecisionAccepted& event)
    {
        continued(event.request).decisions.push_back(event.accepted.receipt.decision);
    }

    void operator()(const ledger::RunStarted& event) { ++continued(event.request).runs; }

    void operator()(const ledger::RequestClosed& event)
    {
        m_account.stories[event.request].outcomes.push_back(event.outcome.state);
        m_open.erase(event.request);
        m_inherited.erase(event.request);
    }

    void operator()(const ledger::WritePassed& event) { m_account.passedWrites.merge(marksOf(event.statements)); }

    void operator()(const ledger::GapOpened& event) { m_account.questions.insert(event.gap.id); }

    void operator()(const ledger::GapClosed& event)
    {
        if (event.why == model::GapClosure::Answered) {
            m_account.answeredQuestions.insert(event.id);
        }
    }

    void operator()(const auto& /*event*/) const {}

private:
    Story& continued(const model::RequestId& id)
    {
        Story& story = m_account.stories[id];
        story.hasOutlivedItsGate = story.hasOutlivedItsGate || (story.openings > 0 && story.life != m_life);
        return story;
    }

    Account& m_account;
    int m_life = 0;
    std::set<model::RequestId> m_open;
    /// Those that earlier gates left open.
    std::set<model::RequestId> m_inherited;
};

} // namespace

Account::Account(const std::vector<ledger::Event>& events)
{
    Bookkeeper bookkeeper(*this);
    for (const auto& event : events) {
        std::visit(bookkeeper, event);
    }
}

std::size_t Account::count(const Mark& mark, const std::function<bool(const Story&)>& predicate) const
{
    const auto [first, last] = requestsOfMark.equal_range(mark);
    return static_cast<std::size_t>(
        std::count_if(first, last, [&](const auto& request) { return predicate(stories.at(request.second)); }));
}

} // namespace countersign::faults
