#include "server/ConnectionBudget.h"

#include "config/ConnectionShares.h"

#include <fmt/core.h>

namespace countersign::server {

void ConnectionBudget::setLimit(std::optional<std::size_t> limit)
{
    const std::lock_guard lock(m_mutex);
    m_limit = limit;
    m_freed.notify_all();
}

ConnectionBudget::Place ConnectionBudget::tryTake(Use use)
{
    const std::lock_guard lock(m_mutex);
    return hasRoomFor(use) ? grant(use) : nullptr;
}

ConnectionBudget::Place ConnectionBudget::take(Use use)
{
    std::unique_lock lock(m_mutex);
    m_freed.wait(lock, [&] { return hasRoomFor(use); });
    return grant(use);
}

std::string ConnectionBudget::describeShortage()
{
    const std::lock_guard lock(m_mutex);
    return fmt::format("the target's max_connections is {}: agents are using {}, and the gate keeps {} for reviews "
                       "and its other work",
                       m_limit.value_or(0), m_taken[Use::Agent] + m_taken[Use::Errand], config::shares::reserved);
}

bool ConnectionBudget::hasRoomFor(Use use)
{
    namespace shares = config::shares;
    if (!m_limit) {
        return true;
    }
    const auto forAgents = *m_limit - shares::reserved;
    const bool hasRoomForSession = m_taken[Use::Agent] + m_taken[Use::Errand] < forAgents + shares::errands;
    switch (use) {
    case Use::Agent:
        return hasRoomForSession && m_taken[use] < forAgents;
    case Use::Errand:
        return hasRoomForSession || m_taken[use] < shares::errands;
    case Use::Review:
        return m_taken[use] < shares::reviews;
    case Use::Catalog:
        return m_taken[use] < shares::catalog;
    case Use::LockCheck:
        break;
    }
    return m_taken[use] < shares::lockChecks;
}

ConnectionBudget::Place ConnectionBudget::grant(Use use)
{
    ++m_taken[use];
    return {this, [self = shared_from_this(), use](void*) {
                const std::lock_guard lock(self->m_mutex);
                --self->m_taken[use];
                self->m_freed.notify_all();
            }};
}

} // namespace countersign::server
