#pragma once

#include <string>
#include <string_view>

namespace countersign::schema {

/// Whether those literals count that may have come from the clock: times of day, and dates close to today.
enum class Moments { Compared, Ignored };

/// The same for a definition on the target and for its copy on the twin.
std::string digestOfDefinition(std::string_view definition, Moments moments);

} // namespace countersign::schema
