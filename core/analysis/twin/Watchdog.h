#pragma once

#include "twin/Cluster.h"

#include <thread>

namespace countersign::twin {

/// Terminates a clone's backends at its deadline, at its disk cap and at a stop. SQL can catch a cancel, but not this.
class Watchdog {
public:
    struct Limits {
        std::chrono::milliseconds lifetime{};
        std::uintmax_t diskBytes = 0;
        std::stop_token stop;
    };

    Watchdog(Cluster& cluster, std::string database, Limits limits);

    /// Why it has struck, if it has.
    [[nodiscard]] std::optional<std::string> reason() const;

private:
    void watch(const std::stop_token& dismissal);
    [[nodiscard]] std::uintmax_t diskInUse() const;
    void strike(std::string reason);

    Cluster& m_cluster;
    std::string m_database;
    Limits m_limits;
    std::filesystem::path m_folder;
    mutable std::mutex m_mutex;
    std::optional<std::string> m_reason;
    std::jthread m_thread;
};

} // namespace countersign::twin
