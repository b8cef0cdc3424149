#include "mcp/SentMigrations.h"

#include "agent/Requests.h"
#include "mcp/SqlText.h"

#include <algorithm>
#include <iterator>

namespace countersign::mcp {

SentMigrations::Result SentMigrations::submit(agent::GateConnection& gate, const Migration& migration,
                                              const model::Claims& claims)
{
    const std::scoped_lock lock(m_mutex);
    // Before the history is read, so that a migration which ends just now is found in one or the other.
    std::vector<Sent> open;
    std::ranges::copy_if(m_open, std::back_inserter(open),
                         [&](const Sent& sent) { return !model::isFinal(agent::statusOf(gate, sent.request).state); });
    m_open = std::move(open);

    const MigrationHistory history(gate);
    const std::string sql = withClaims(history.textFor(migration), claims);
    if (auto version = history.find(migration)) {
        return Applied{std::move(*version)};
    }
    if (const auto same = std::ranges::find(m_open, migration, &Sent::migration); same != m_open.end()) {
        return agent::statusOf(gate, same->request);
    }
    if (const auto first = std::ranges::find_if(m_open, &Sent::setsUpHistory); first != m_open.end()) {
        return Behind{first->request};
    }
    auto status = agent::submit(gate, sql);
    if (!model::isFinal(status.state)) {
        m_open.push_back({migration, status.id, !history.isReady()});
    }
    return status;
}

} // namespace countersign::mcp
