#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace countersign::access {

/// The operands of the ANDs, ORs and NOTs of an expression as pg_get_expr prints it.
std::vector<std::string> conditionsOf(std::string_view expression);

/// Conditions that together make an expression true.
using Branch = std::vector<std::string>;

/// The ways in which such an expression can be true: its ANDs multiplied out over its ORs, up to a limit.
std::vector<Branch> branchesOf(std::string_view expression);

} // namespace countersign::access
