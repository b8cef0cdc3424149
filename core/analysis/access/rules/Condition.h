#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace countersign::access {

/// Why the text is not exactly one SQL expression, which may hold placeholders. Absent where it is one.
std::optional<std::string> faultOfCondition(std::string_view condition);

} // namespace countersign::access
