#pragma once

#include <csignal>
#include <exception>
#include <map>
#include <optional>
#include <string>

namespace countersign::setup {

struct Interrupted : std::exception {
    explicit Interrupted(int number)
        : signal(number)
    {
    }

    int signal;
};

/// While it lives, the signals that would end the program are only noted, so that destructors get to clean up.
class InterruptionGuard {
public:
    InterruptionGuard();
    InterruptionGuard(const InterruptionGuard&) = delete;
    InterruptionGuard& operator=(const InterruptionGuard&) = delete;
    ~InterruptionGuard();

private:
    std::map<int, struct sigaction> m_previous;
};

bool isInterrupted();
void throwIfInterrupted();

/// Prints the question and waits for a line, which it trims. None at the end of input. Throws Interrupted.
std::optional<std::string> askInterruptibly(std::string_view question);

} // namespace countersign::setup
