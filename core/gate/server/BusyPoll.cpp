#include "server/BusyPoll.h"

#include <algorithm>
#include <utility>

namespace countersign::server {
namespace {

constexpr auto pollingWindow = std::chrono::microseconds(300);
/// More than one exchange makes, so that an agent that sends a query now and then never starts it.
constexpr std::uint64_t closeEventsBeforePolling = 8;
constexpr auto longestTolerableYield = std::chrono::milliseconds(1);
constexpr BusyPoll::Clock::duration shortestPause = std::chrono::milliseconds(2);
constexpr BusyPoll::Clock::duration longestPause = std::chrono::seconds(1);

} // namespace

BusyPoll::BusyPoll(Scheduler scheduler)
    : m_scheduler(std::move(scheduler))
{
}

void BusyPoll::noteEvent()
{
    m_hasSeenEvent = true;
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
    if (std::exchange(m_hasSeenEvent, false)) {
        m_lastEvent = now;
    } else if (now - m_lastEvent >= pollingWindow) {
        m_isPolling = false;
    } else {
        m_scheduler.yield();
        if (const auto later = m_scheduler.now(); later - now > longestTolerableYield) {
            // The pause grows only while the core is taken again as soon as it is offered.
            const bool isRepeated = now - m_pausedUntil < std::max(m_pause, shortestPause);
            m_pause = isRepeated ? std::clamp(m_pause * 4, shortestPause, longestPause) : shortestPause;
            m_pausedUntil = later + m_pause;
            m_isPolling = false;
        }
    }
    m_isPolling = m_isPolling && m_isEnabled;
    if (m_isPolling) {
        m_scheduler.post([this] { poll(); });
    }
}

} // namespace countersign::server
