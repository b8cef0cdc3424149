#include "setup/Interruption.h"

#include "setup/ConfigFile.h"

#include <atomic>
#include <iostream>

#include <poll.h>
#include <unistd.h>

namespace countersign::setup {
namespace {

std::atomic<int> notedSignal = 0;

void noteSignal(int number)
{
    notedSignal = number;
}

} // namespace

InterruptionGuard::InterruptionGuard()
{
    notedSignal = 0;
    struct sigaction action = {};
    action.sa_handler = noteSignal;
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        ::sigaction(number, &action, &m_previous[number]);
    }
}

InterruptionGuard::~InterruptionGuard()
{
    for (const auto& [number, action] : m_previous) {
        ::sigaction(number, &action, nullptr);
    }
}

bool isInterrupted()
{
    return notedSignal != 0;
}

void throwIfInterrupted()
{
    if (isInterrupted()) {
        throw Interrupted(notedSignal);
    }
}

std::optional<std::string> askInterruptibly(std::string_view question)
{
    constexpr int pollMilliseconds = 100;
    std::cout << question << std::flush;
    std::string line;
    while (!line.ends_with('\n')) {
        throwIfInterrupted();
        if (pollfd input = {.fd = STDIN_FILENO, .events = POLLIN}; ::poll(&input, 1, pollMilliseconds) <= 0) {
            continue;
        }
        char character = 0;
        if (::read(STDIN_FILENO, &character, 1) != 1) {
            std::cout << '\n';
            return std::nullopt;
        }
        line += character;
    }
    return std::string(trimmed(line));
}

} // namespace countersign::setup
