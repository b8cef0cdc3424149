#include "mcp/HeldExecutions.h"

#include <algorithm>

namespace countersign::mcp {
namespace {

constexpr std::size_t mostExecutionsKept = 100;

} // namespace

void HeldExecutions::keep(const std::shared_ptr<Execution>& execution)
{
    const std::scoped_lock lock(m_mutex);
    if (std::ranges::count(m_executions, execution) > 0) {
        return;
    }
    if (m_executions.size() >= mostExecutionsKept) {
        const auto ended = std::ranges::find_if(m_executions, [](const auto& kept) { return kept->waitFor({}); });
        if (ended != m_executions.end()) {
            m_executions.erase(ended);
        }
    }
    m_executions.push_back(execution);
}

std::shared_ptr<Execution> HeldExecutions::withRequest(const model::RequestId& id) const
{
    const std::scoped_lock lock(m_mutex);
    const auto found = std::find_if(m_executions.rbegin(), m_executions.rend(),
                                    [&](const auto& kept) { return kept->request() == id; });
    return found == m_executions.rend() ? nullptr : *found;
}

std::shared_ptr<Execution> HeldExecutions::uncollected(const std::string& query) const
{
    const std::scoped_lock lock(m_mutex);
    const auto found = std::ranges::find_if(
        m_executions, [&](const auto& kept) { return !kept->isCollected() && kept->query() == query; });
    return found == m_executions.end() ? nullptr : *found;
}

} // namespace countersign::mcp
