#include "mcp/Call.h"

#include "agent/Requests.h"

#include <thread>

namespace countersign::mcp {
namespace {

constexpr std::chrono::seconds longestSilence{2};

} // namespace

Call::Call(std::chrono::seconds wait, Reporter report, agent::Interrupts interrupts, std::stop_token hurry)
    : m_deadline(Clock::now() + wait)
    , m_report(std::move(report))
    , m_interrupts(std::move(interrupts))
    , m_hurry(std::move(hurry))
{
}

bool Call::isInterrupted() const
{
    return m_interrupts.cancel.stop_requested() || m_interrupts.leave.stop_requested();
}

bool Call::hasTime() const
{
    return !isInterrupted() && !m_hurry.stop_requested() && Clock::now() < m_deadline;
}

void Call::report(const std::string& progress)
{
    if (m_report && (progress != m_reported || Clock::now() >= m_reportedAt + longestSilence)) {
        m_reported = progress;
        m_reportedAt = Clock::now();
        m_report(progress);
    }
}

bool Call::pause(const std::string& progress)
{
    if (!hasTime()) {
        return false;
    }
    report(progress);
    std::this_thread::sleep_for(agent::lookInterval);
    return true;
}

} // namespace countersign::mcp
