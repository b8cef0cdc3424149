#include "server/OwnConnections.h"

#include "os/Random.h"

namespace countersign::server {
namespace {

constexpr std::size_t mostIdleConnections = 2;
constexpr std::string_view beginReading =
    "BEGIN ISOLATION LEVEL READ COMMITTED, READ ONLY; SET LOCAL statement_timeout = '30s'; "
    "SET LOCAL standard_conforming_strings = on; SET LOCAL idle_in_transaction_session_timeout = 0";

} // namespace

OwnConnections::OwnConnections(std::string url)
    : m_url(std::move(url))
    , m_applicationName("countersign-gate " + os::randomHex(4))
{
}

void OwnConnections::read(const std::function<void(postgres::Backend&)>& job)
{
    auto connection = begin();
    job(connection);
    connection.query("ROLLBACK");
    const std::lock_guard lock(m_mutex);
    if (m_idle.size() < mostIdleConnections) {
        m_idle.push_back(std::move(connection));
    }
}

postgres::Connection OwnConnections::begin()
{
    std::unique_lock lock(m_mutex);
    while (!m_idle.empty()) {
        auto connection = std::move(m_idle.back());
        m_idle.pop_back();
        lock.unlock();
        try {
            connection.executeScript(beginReading);
            return connection;
        } catch (const std::runtime_error&) {
            // The target has closed it while it was idle.
            lock.lock();
        }
    }
    lock.unlock();
    postgres::Connection connection(m_url, m_applicationName);
    connection.executeScript(beginReading);
    return connection;
}

} // namespace countersign::server
