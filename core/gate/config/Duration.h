#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace countersign::config {

/// Reads a whole number and a unit (`ms`, `s`, `m`, `h` or `d`), from one millisecond to ten years.
std::optional<std::chrono::milliseconds> parseDuration(std::string_view text);

} // namespace countersign::config
