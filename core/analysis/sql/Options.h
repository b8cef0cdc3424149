#pragma once

#include "sql/Node.h"

#include <optional>
#include <string>

namespace countersign::sql {

/// What SET or an option gives as its value, with commas between the items of a list.
std::string valueText(Node arguments);

/// Takes every spelling that the server does.
std::optional<bool> parseBoolean(std::string_view value);

/// The last of this name in a list of DefElem, which is the one that counts.
Node optionNamed(Node options, std::string_view name);

/// Whether the option is given as anything but off.
bool isOptionOn(Node options, std::string_view name);

} // namespace countersign::sql
