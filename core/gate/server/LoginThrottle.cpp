#include "server/LoginThrottle.h"

namespace countersign::server {

std::size_t LoginThrottle::failures(const std::string& address, const std::string& user, Time now)
{
    forgetOld(now);
    const auto found = m_counts.find({address, user.substr(0, throttledNameBytes)});
    return found == m_counts.end() ? 0 : found->second;
}

void LoginThrottle::addFailure(const std::string& address, const std::string& user, Time now)
{
    const auto entry = m_counts.try_emplace({address, user.substr(0, throttledNameBytes)}, 0).first;
    ++entry->second;
    m_failures.emplace_back(now, entry);
}

void LoginThrottle::forgetOld(Time now)
{
    for (; !m_failures.empty() && now - m_failures.front().first >= std::chrono::minutes(1); m_failures.pop_front()) {
        if (const auto entry = m_failures.front().second; --entry->second == 0) {
            m_counts.erase(entry);
        }
    }
}

} // namespace countersign::server
