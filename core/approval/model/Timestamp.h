#pragma once

#include "os/Clock.h"

#include <optional>
#include <string>
#include <string_view>

namespace countersign::model {

/// In UTC, such as `2026-03-01T10:00:00Z`.
std::string formatTime(os::Time time);

/// Accepts exactly what `formatTime` writes.
std::optional<os::Time> parseTime(std::string_view text);

} // namespace countersign::model
