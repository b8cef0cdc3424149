#pragma once

#include <string>
#include <string_view>

namespace countersign::schema {

/// Whether literal dates and times count.
enum class Moments { Compared, Ignored };

/// The same for a definition on the target and for its copy on the twin.
std::string digestOfDefinition(std::string_view definition, Moments moments);

} // namespace countersign::schema
