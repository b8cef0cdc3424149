#pragma once

#include "ledger/Ledger.h"

#include <map>
#include <unordered_map>

namespace countersign::server {

/// Counts reads in memory, and writes one entry a minute for each agent and target. Only one thread may use it.
class ReadCounter {
public:
    explicit ReadCounter(ledger::Ledger& ledger, os::Clock clock = os::now);

    void count(const std::string& agent, const std::string& target, const std::string& shape);
    /// Writes what is due.
    void tick();
    void flush();

private:
    struct Tally {
        os::Time since;
        std::unordered_map<std::string, std::int64_t> counts;
    };

    ledger::Ledger& m_ledger;
    os::Clock m_clock;
    /// By agent, and then by target.
    std::map<std::string, std::map<std::string, Tally>> m_tallies;
    os::Time m_due;
};

} // namespace countersign::server
