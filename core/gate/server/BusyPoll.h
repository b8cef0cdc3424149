#pragma once

#include "os/Executor.h"

#include <chrono>
#include <cstdint>

namespace countersign::server {

/// Keeps the network thread awake for a moment after an event, while events follow each other closely. Waking a thread
/// on an idle core takes about as long as a small query, and a proxy would otherwise be woken twice for each.
///
/// It gives way to any thread that wants the core, and pauses when another program has kept it: a thread that sleeps
/// gets the core back at its next event, and one that polls only at the scheduler's leisure.
class BusyPoll {
public:
    using Clock = std::chrono::steady_clock;

    /// What it needs of the system.
    struct Scheduler {
        /// Runs a job on the network thread, after a look at the sockets that does not wait.
        os::Executor post;
        std::function<Clock::time_point()> now = Clock::now;
        os::Job yield;
    };

    explicit BusyPoll(Scheduler scheduler);

    void setEnabled(bool isEnabled) { m_isEnabled = isEnabled; }
    void noteEvent();

private:
    void poll();
    void pause(Clock::time_point now);

    Scheduler m_scheduler;
    bool m_isEnabled = false;
    bool m_isPolling = false;
    /// Since the last look.
    std::int64_t m_events = 0;
    Clock::duration m_lastYield{};
    /// How many events in a row have come soon after the one before.
    std::uint64_t m_closeEvents = 0;
    Clock::time_point m_lastEvent;
    Clock::time_point m_pausedUntil;
    Clock::duration m_pause{};
};

} // namespace countersign::server
