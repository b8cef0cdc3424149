#pragma once

#include <chrono>
#include <string>

namespace countersign::report {

/// `14:32`, `23 h 59 min` or `3 days`. A span that is over reads `0:00`.
std::string timeSpan(std::chrono::seconds span);

} // namespace countersign::report
