#include "server/ReadCounter.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

namespace countersign::server {
namespace {

constexpr auto readCountingPeriod = std::chrono::minutes(1);
/// An agent chooses its shapes, so it may not choose how many are kept. Reads of further ones are counted together.
constexpr std::size_t mostShapesCounted = 500;

void warnOfLostReads(const ledger::Failure& failure)
{
    if (failure) {
        spdlog::error("Could not record the counts of reads: {}", *failure);
    }
}

} // namespace

ReadCounter::ReadCounter(ledger::Ledger& ledger, os::Clock clock)
    : m_ledger(ledger)
    , m_clock(std::move(clock))
{
}

void ReadCounter::count(const std::string& agent, const std::string& target, const std::string& shape)
{
    if (m_tallies.empty()) {
        m_due = m_clock() + readCountingPeriod;
    }
    auto& tally = m_tallies[agent][target];
    if (tally.counts.empty()) {
        tally.since = m_clock();
    }
    if (const auto counted = tally.counts.find(shape); counted != tally.counts.end()) {
        ++counted->second;
    } else {
        ++tally.counts[tally.counts.size() < mostShapesCounted ? shape : std::string()];
    }
}

void ReadCounter::tick()
{
    if (m_clock() >= m_due) {
        flush();
    }
}

void ReadCounter::flush()
{
    for (const auto& [agent, targets] : std::exchange(m_tallies, {})) {
        for (const auto& [target, tally] : targets) {
            ledger::ReadsCounted counted{agent, target, tally.since};
            for (const auto& [shape, reads] : tally.counts) {
                counted.shapes.push_back({shape, reads});
            }
            std::ranges::sort(counted.shapes, [](const auto& one, const auto& other) {
                return one.count != other.count ? one.count > other.count : one.sql < other.sql;
            });
            m_ledger.append(std::move(counted), warnOfLostReads);
        }
    }
}

} // namespace countersign::server
