#pragma once

#include "os/Process.h"

#include <stop_token>

namespace countersign::os {

/// As run(), but a stop also kills the program, which then counts as timed out.
Completion runUntilStopped(const Command& command, std::chrono::milliseconds time, const std::stop_token& stop);

} // namespace countersign::os
