#include "twin/Watchdog.h"

#include <fmt/format.h>

#include <condition_variable>

namespace countersign::twin {
namespace {

constexpr auto watchInterval = std::chrono::milliseconds(100);

/// Files come and go while it counts.
std::uintmax_t bytesBelow(const std::filesystem::path& folder)
{
    std::uintmax_t total = 0;
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code isNoFile;
        const auto size = entry->file_size(isNoFile);
        total += isNoFile ? 0 : size;
    }
    return total;
}

} // namespace

Watchdog::Watchdog(Cluster& cluster, std::string database, Limits limits)
    : m_cluster(cluster)
    , m_database(std::move(database))
    , m_limits(std::move(limits))
    , m_folder(cluster.dataFolder() / "base" /
               *cluster.query("SELECT oid FROM pg_database WHERE datname = $1", {m_database}).rows.at(0)[0])
    , m_thread([this](const std::stop_token& dismissal) { watch(dismissal); })
{
}

std::optional<std::string> Watchdog::reason() const
{
    const std::lock_guard lock(m_mutex);
    return m_reason;
}

void Watchdog::watch(const std::stop_token& dismissal)
{
    const auto deadline = std::chrono::steady_clock::now() + m_limits.lifetime;
    const auto mostDisk = diskInUse() + m_limits.diskBytes;
    std::condition_variable_any pause;
    while (true) {
        std::unique_lock lock(m_mutex);
        if (pause.wait_for(lock, dismissal, watchInterval, [&] { return dismissal.stop_requested(); })) {
            return;
        }
        lock.unlock();
        if (m_limits.stop.stop_requested()) {
            return strike("the review was stopped");
        }
        if (std::chrono::steady_clock::now() >= deadline) {
            return strike(fmt::format("the rehearsal took more than {:g} s",
                                      std::chrono::duration<double>(m_limits.lifetime).count()));
        }
        if (diskInUse() > mostDisk) {
            return strike(fmt::format("the rehearsal used more than {} MB of disk", m_limits.diskBytes >> 20U));
        }
    }
}

std::uintmax_t Watchdog::diskInUse() const
{
    std::uintmax_t total = bytesBelow(m_folder);
    for (const auto* const shared : {"base/pgsql_tmp", "global", "pg_dynshmem", "pg_notify", "pg_wal"}) {
        total += bytesBelow(m_cluster.dataFolder() / shared);
    }
    return total;
}

void Watchdog::strike(std::string reason)
{
    {
        const std::lock_guard lock(m_mutex);
        m_reason = std::move(reason);
    }
    try {
        const auto ended = m_cluster.query(
            "SELECT pg_terminate_backend(pid, 3000) FROM pg_stat_activity WHERE datname = $1", {m_database});
        if (std::ranges::all_of(ended.rows, [](const postgres::Row& row) { return row[0] == "t"; }) ||
            m_cluster.query("SELECT FROM pg_stat_activity WHERE datname = $1", {m_database}).rows.empty()) {
            return;
        }
    } catch (const std::runtime_error&) {
        m_cluster.spoil();
    }
    // A backend can be deep in code that heeds no signal.
    m_cluster.shutDown();
}

} // namespace countersign::twin
