#pragma once

#include "agent/GateConnection.h"

#include <chrono>

namespace countersign::mcp {

/// One call of a tool, as the tool sees it: how long it may wait, and how it shows that it is alive.
class Call {
public:
    using Reporter = std::function<void(const std::string& progress)>;

    /// Once `hurry` is stopped, nobody is waited for any more.
    explicit Call(std::chrono::seconds wait, Reporter report = {}, agent::Interrupts interrupts = {},
                  std::stop_token hurry = {});

    [[nodiscard]] const agent::Interrupts& interrupts() const { return m_interrupts; }
    [[nodiscard]] bool isInterrupted() const;
    /// Whether there is still time to wait for a person.
    [[nodiscard]] bool hasTime() const;

    /// Passes it on if it is news, or if the client has heard nothing for a while.
    void report(const std::string& progress);

    /// If there is time: reports, sleeps until the next look is due, and returns true.
    bool pause(const std::string& progress);

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point m_deadline;
    Reporter m_report;
    agent::Interrupts m_interrupts;
    std::stop_token m_hurry;
    std::string m_reported;
    Clock::time_point m_reportedAt;
};

} // namespace countersign::mcp
