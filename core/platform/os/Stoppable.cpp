#include "os/Stoppable.h"

namespace countersign::os {

Completion runUntilStopped(const Command& command, std::chrono::milliseconds time, const std::stop_token& stop)
{
    const auto deadline = std::chrono::steady_clock::now() + time;
    Process process(command);
    bool isTimedOut = false;
    while (!isTimedOut && !process.waitFor(std::chrono::milliseconds(20))) {
        isTimedOut = stop.stop_requested() || std::chrono::steady_clock::now() > deadline;
    }
    const int status = isTimedOut ? process.stop(SIGKILL) : process.wait();
    return {status, process.output(), process.errors(), isTimedOut};
}

} // namespace countersign::os
