#include "server/BusyPoll.h"

#include <algorithm>
#include <utility>

namespace countersign::server {
namespace {

constexpr auto pollingWindow = std::chrono::microseconds(300);
/// More than one exchange makes, so that an agent that sends a query now and then never starts it.
constexpr std::uint64_t closeEventsBeforePolling = 8;
constexpr auto longestTolerableYield = std::chrono::milliseconds(1);
/// The time that the gate's own clients and servers took to bring an event about was not lost to another program.
constexpr auto workBehindEvent = std::chrono::microseconds(200);
constexpr auto recurrence = std::chrono::milliseconds(20);
constexpr BusyPoll::Clock::duration shortestPause = std::chrono::milliseconds(2);
constexpr BusyPoll::Clock::duration longestPause = std::chrono::seconds(1);

} // namespace

BusyPoll::BusyPoll(Scheduler scheduler)
    : m_scheduler(std::move(scheduler))
{
}

void BusyPoll::noteEvent()
{
    m_events = m_isPolling ? m_events + 1 : 0;
    if (m_isPolling || !m_isEnabled) {
        return;
    }
    const auto now = m_scheduler.now();
    m_closeEvents = now - std::exchange(m_lastEvent, now) < pollingWindow ? m_closeEvents + 1 : 0;
    if (m_closeEvents >= closeEventsBeforePolling && now >= m_pausedUntil) {
        m_isPolling = true;
        m_scheduler.post([this] { poll(); });
    }
}

void BusyPoll::poll()
{
    const auto now = m_scheduler.now();
    const auto events = std::exchange(m_events, 0);
    if (std::exchange(m_lastYield, {}) > longestTolerableYield + events * workBehindEvent) {
        pause(now);
    } else if (events > 0) {
        m_lastEvent = now;
    } else if (now - m_lastEvent >= pollingWindow) {
        m_isPolling = false;
    } else {
        m_scheduler.yield();
        m_lastYield = m_scheduler.now() - now;
    }
    m_isPolling = m_isPolling && m_isEnabled;
    if (m_isPolling) {
        m_scheduler.post([this] { poll(); });
    }
}

void BusyPoll::pause(Clock::time_point now)
{
    // The pause grows only while the core is taken again soon after it is offered.
    m_pause = now - m_pausedUntil < recurrence ? std::clamp(m_pause * 4, shortestPause, longestPause) : shortestPause;
    m_pausedUntil = now + m_pause;
    m_isPolling = false;
}

} // namespace countersign::server
