#pragma once

#include "mcp/Options.h"
#include "mcp/Rows.h"
#include "model/Request.h"

#include <atomic>
#include <future>
#include <mutex>

namespace countersign::mcp {

struct Executed {
    /// Of the last statement that gave any.
    Rows rows;
    /// The last statement's command tag, such as `UPDATE 3`.
    std::string command;
};

/// A text on a connection and a thread of its own, so that it can go on waiting after its call has returned.
/// Any thread may use it. Destroying it hangs up, which leaves a held request for a resend.
class Execution {
public:
    /// Throws ToolError.
    Execution(Options options, std::string query, const model::Claims& claims);
    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;
    ~Execution();

    [[nodiscard]] const std::string& query() const { return m_query; }
    /// Empty unless it was held.
    [[nodiscard]] model::RequestId request() const;

    /// Whether it has ended within that time.
    [[nodiscard]] bool waitFor(std::chrono::milliseconds time) const;
    /// Waits for the end, and throws what ended it.
    const Executed& collect();
    [[nodiscard]] bool isCollected() const { return m_isCollected; }

    void cancel() { m_cancel.request_stop(); }

private:
    Executed run();
    Executed sendOnce();
    [[nodiscard]] bool isStillOpen() const;
    void hear(std::string_view notice);

    Options m_options;
    std::string m_query;
    std::string m_sql;
    std::stop_source m_cancel;
    std::stop_source m_leave;
    mutable std::mutex m_mutex;
    model::RequestId m_request;
    std::atomic<bool> m_isCollected = false;
    std::shared_future<Executed> m_end;
};

} // namespace countersign::mcp
