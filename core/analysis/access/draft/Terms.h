#pragma once

#include <string>
#include <vector>

/// Conditions as text, in which `true` and `false` are folded away.
namespace countersign::access::draft {

std::string allOf(const std::vector<std::string>& terms);
std::string anyOf(const std::vector<std::string>& terms);

/// Without the alternatives that no row can meet, such as that its owner is a visitor, who has no id.
std::string withoutImpossible(const std::string& condition);

} // namespace countersign::access::draft
