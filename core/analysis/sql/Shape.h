#pragma once

#include <string>
#include <string_view>

namespace countersign::sql {

/// A statement on one line, without comments, with `?` for each constant and `?, …` for a list of them. Only the
/// start of a long one is read, and then its shape ends in `…`. The text need not parse.
std::string shapeOf(std::string_view text);

} // namespace countersign::sql
