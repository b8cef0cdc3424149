#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <string>

namespace countersign::server {

/// Bounds the memory that a client can take by trying long names.
constexpr std::size_t throttledNameBytes = 64;

/// Counts the last minute's wrong passwords, for each user name from each address.
class LoginThrottle {
public:
    using Time = std::chrono::steady_clock::time_point;

    std::size_t failures(const std::string& address, const std::string& user, Time now);
    void addFailure(const std::string& address, const std::string& user, Time now);

private:
    using Counts = std::map<std::pair<std::string, std::string>, std::size_t>;

    void forgetOld(Time now);

    Counts m_counts;
    std::deque<std::pair<Time, Counts::iterator>> m_failures;
};

} // namespace countersign::server
