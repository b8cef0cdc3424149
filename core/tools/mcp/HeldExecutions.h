#pragma once

#include "mcp/Execution.h"

#include <deque>
#include <memory>
#include <mutex>

namespace countersign::mcp {

/// The executions that were held. Any thread may use it.
class HeldExecutions {
public:
    /// Forgets the oldest that have ended, once there are many.
    void keep(const std::shared_ptr<Execution>& execution);

    /// Both give null if there is none.
    [[nodiscard]] std::shared_ptr<Execution> withRequest(const model::RequestId& id) const;
    /// One whose end the agent has not heard of, so that the same text again is a retry and no second change.
    [[nodiscard]] std::shared_ptr<Execution> uncollected(const std::string& query) const;

private:
    mutable std::mutex m_mutex;
    std::deque<std::shared_ptr<Execution>> m_executions;
};

} // namespace countersign::mcp
