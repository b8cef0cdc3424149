#pragma once

#include "ledger/Ledger.h"

#include <map>

namespace countersign::server {

/// Counts the logins of names that are locked out, and writes one entry a minute for each name and address. Only one
/// thread may use it.
class LockoutCounter {
public:
    explicit LockoutCounter(ledger::Ledger& ledger, os::Clock clock = os::now);

    void count(const std::string& address, const std::string& user);
    /// Writes what is due.
    void tick();
    void flush();

private:
    ledger::Ledger& m_ledger;
    os::Clock m_clock;
    /// By address and name.
    std::map<std::pair<std::string, std::string>, ledger::Lockout> m_lockouts;
    os::Time m_due;
};

} // namespace countersign::server
