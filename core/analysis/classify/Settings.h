#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace countersign::classify {

// Names are in lower case.

/// Whether the setting is harmless with this value or, where the value is not known, with any.
bool isHarmlessValue(std::string_view name, const std::optional<std::string>& value);

/// Whether setting it can change what an unqualified name means.
bool movesSearchPath(std::string_view name);

/// The schemas in a value of search_path, unless it depends on the user.
std::optional<std::vector<std::string>> parseSearchPath(std::string_view value);

} // namespace countersign::classify
