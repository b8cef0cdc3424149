#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

namespace countersign::faults {

/// Tells slow from never. Nothing is expected to come near it, even under a sanitizer on a busy machine.
inline constexpr std::chrono::seconds patience{120};

/// Whether the condition came true in time.
inline bool comesTrue(const std::function<bool()>& condition, std::chrono::milliseconds time = patience)
{
    const auto deadline = std::chrono::steady_clock::now() + time;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    return true;
}

inline void await(const std::string& what, const std::function<bool()>& condition)
{
    if (!comesTrue(condition)) {
        throw std::runtime_error("gave up waiting for " + what);
    }
}

} // namespace countersign::faults
