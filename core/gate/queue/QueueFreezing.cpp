#include "queue/Queue.h"
#include "queue/Ticket.h"

#include <utility>

namespace countersign::queue {

std::size_t Queue::enforce(const signing::VerifiedAct& act)
{
    m_freezes.apply(act.act(), act.approver());
    std::size_t withdrawn = 0;
    for (const auto& ticket : m_tickets) {
        // One that is running is stopped by its session, at the next write or at the commit.
        const auto why = m_freezes.whyFrozen(ticket->request->agent.name);
        if (why && ticket->phase < Ticket::Phase::Running) {
            close(ticket, {model::RequestState::Withdrawn, *why}, Refusal::Kind::Frozen);
            ++withdrawn;
        }
    }
    m_freezeListeners.tell();
    return withdrawn;
}

std::optional<std::string> Queue::whyLapsed(const model::RequestId& id)
{
    const auto ticket = find(id);
    if (!ticket || ticket->phase != Ticket::Phase::Running) {
        return "It is no longer running.";
    }
    if (auto why = whyNotAllowed(*ticket->request)) {
        return why;
    }
    if (auto why = m_freezes.whyFrozen(ticket->request->agent.name)) {
        return why;
    }
    return ticket->dropLapsedApprovals(m_approvers, m_clock());
}

std::vector<std::string> Queue::agents() const
{
    std::vector<std::string> names;
    names.reserve(m_config.agents.size());
    for (const auto& [name, agent] : m_config.agents) {
        names.push_back(name);
    }
    return names;
}

std::shared_ptr<void> Queue::listenToFreezes(os::Job listener)
{
    return m_freezeListeners.add(std::move(listener));
}

} // namespace countersign::queue
