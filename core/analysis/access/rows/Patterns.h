#pragma once

#include "access/rows/Seed.h"

#include <string>

namespace countersign::access::rows {

std::string patternOfLike(std::string_view like);
std::string patternOfSimilar(std::string_view similar);

/// A text that is likely to match the regular expression. Lookarounds and back references are passed over, so the
/// server has the last word.
std::string sampleOf(std::string_view pattern, Seed seed);

} // namespace countersign::access::rows
