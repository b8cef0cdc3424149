#pragma once

#include <chrono>
#include <functional>

namespace countersign::os {

using Time = std::chrono::sys_seconds;

/// Where the time comes from, so that decisions stay functions of values.
using Clock = std::function<Time()>;

inline Time now()
{
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

} // namespace countersign::os
