#pragma once

#include "postgres/Connection.h"

#include <functional>
#include <mutex>

namespace countersign::server {

/// The gate's own connections to one target, for the catalog, reviews and lock checks. Any worker may use it.
class OwnConnections {
public:
    explicit OwnConnections(std::string url);

    /// Runs a job in a read-only transaction that is then rolled back. Throws what the job or the connection throws.
    void read(const std::function<void(postgres::Backend&)>& job);

    /// Tells these connections from all others in pg_stat_activity.
    [[nodiscard]] const std::string& applicationName() const { return m_applicationName; }

private:
    postgres::Connection begin();

    const std::string m_url;
    const std::string m_applicationName;
    std::mutex m_mutex;
    std::vector<postgres::Connection> m_idle;
};

} // namespace countersign::server
