#pragma once

#include "hosting/Pooler.h"
#include "postgres/Connection.h"
#include "server/ConnectionBudget.h"

#include <atomic>
#include <functional>
#include <mutex>

namespace countersign::server {

/// The gate's own connections to one target, for the catalog, reviews and lock checks. Any worker may use it.
class OwnConnections {
public:
    explicit OwnConnections(std::string url);

    /// Waits for room in the budget, and runs a job in a read-only transaction that is then rolled back.
    /// Throws what the job or the connection throws. The job must not call this again.
    void read(const std::function<void(postgres::Backend&)>& job,
              ConnectionBudget::Use use = ConnectionBudget::Use::Review);

    /// Tells these connections from all others in pg_stat_activity.
    [[nodiscard]] const std::string& applicationName() const { return m_applicationName; }
    /// For all the gate's connections to the target, not only these.
    [[nodiscard]] ConnectionBudget& budget() const { return *m_budget; }
    /// Known once a read has succeeded.
    [[nodiscard]] hosting::Route route() const { return m_route; }

private:
    struct Open {
        postgres::Connection connection;
        /// The route is examined again once no connection is left from the last time, as after a pooler's restart.
        std::shared_ptr<void> examination;
    };

    Open begin();
    Open connect();

    const std::string m_url;
    const std::string m_applicationName;
    const std::shared_ptr<ConnectionBudget> m_budget = std::make_shared<ConnectionBudget>();
    std::mutex m_mutex;
    /// They need no places: one is opened only while none is idle, so there are never more than were in use at once.
    std::vector<Open> m_idle;
    std::mutex m_examining;
    std::weak_ptr<void> m_examination;
    std::atomic<hosting::Route> m_route = hosting::Route::Direct;
};

} // namespace countersign::server
