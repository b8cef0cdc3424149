#pragma once

#include "sql/Node.h"

#include <optional>
#include <string>

namespace countersign::classify {

// Names are in lower case.

/// Whether the setting is harmless with this value or, where the value is not known, with any.
bool isHarmlessValue(std::string_view name, const std::optional<std::string>& value);

/// Whether setting it can change what an unqualified name means.
bool movesSearchPath(std::string_view name);

/// What SET or an option gives as its value, with commas between the items of a list.
std::string valueText(sql::Node arguments);

/// Takes every spelling that the server does.
std::optional<bool> parseBoolean(std::string_view value);

/// The last of this name in a list of DefElem, which is the one that counts.
sql::Node optionNamed(sql::Node options, std::string_view name);

/// Whether the option is given as anything but off.
bool isOptionOn(sql::Node options, std::string_view name);

/// The schemas in a value of search_path, unless it depends on the user.
std::optional<std::vector<std::string>> parseSearchPath(std::string_view value);

} // namespace countersign::classify
