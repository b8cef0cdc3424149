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

void OwnConnections::read(const std::function<void(postgres::Backend&)>& job, ConnectionBudget::Use use)
{
    const auto place = m_budget->take(use);
    auto open = begin();
    job(open.connection);
    open.connection.query("ROLLBACK");
    const std::lock_guard lock(m_mutex);
    if (m_idle.size() < mostIdleConnections) {
        m_idle.push_back(std::move(open));
    }
}

OwnConnections::Open OwnConnections::begin()
{
    std::unique_lock lock(m_mutex);
    while (!m_idle.empty()) {
        auto open = std::move(m_idle.back());
        m_idle.pop_back();
        lock.unlock();
        try {
            open.connection.executeScript(beginReading);
            return open;
        } catch (const std::runtime_error&) {
            // The target has closed it while it was idle.
            lock.lock();
        }
    }
    lock.unlock();
    auto open = connect();
    open.connection.executeScript(beginReading);
    return open;
}

OwnConnections::Open OwnConnections::connect()
{
    // The others wait unconnected, which leaves room for the examination's second connection.
    std::unique_lock lock(m_examining);
    if (auto examination = m_examination.lock()) {
        lock.unlock();
        return {postgres::Connection(m_url, m_applicationName), std::move(examination)};
    }
    Open open{postgres::Connection(m_url, m_applicationName), std::make_shared<bool>()};
    m_route = hosting::examineRoute(open.connection, m_url);
    m_examination = open.examination;
    return open;
}

} // namespace countersign::server
