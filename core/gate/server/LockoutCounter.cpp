#include "server/LockoutCounter.h"

#include "server/LoginThrottle.h"

#include <utility>

namespace countersign::server {

LockoutCounter::LockoutCounter(ledger::Ledger& ledger, os::Clock clock)
    : m_ledger(ledger)
    , m_clock(std::move(clock))
{
}

void LockoutCounter::count(const std::string& address, const std::string& user)
{
    if (m_lockouts.empty()) {
        m_due = m_clock() + std::chrono::minutes(1);
    }
    // Names that share a lockout share a count, or each new ending would make an entry.
    const auto entry =
        m_lockouts.try_emplace({address, user.substr(0, throttledNameBytes)}, ledger::Lockout{m_clock()}).first;
    ++entry->second.attempts;
}

void LockoutCounter::tick()
{
    if (m_clock() >= m_due) {
        flush();
    }
}

void LockoutCounter::flush()
{
    for (const auto& [client, lockout] : std::exchange(m_lockouts, {})) {
        const auto& [address, user] = client;
        m_ledger.append(
            ledger::LoginFailed{user, address, "locked out after too many wrong passwords (login_attempts)", lockout});
    }
}

} // namespace countersign::server
