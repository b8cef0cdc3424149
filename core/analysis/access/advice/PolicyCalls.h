#pragma once

#include <string_view>

namespace countersign::access {

/// Whether an expression calls a function other than inside a subquery without FROM, such as `(select f())`.
/// `tree` is a `pg_node_tree` as text, and `function` an OID in decimal.
bool callsForEachRow(std::string_view tree, std::string_view function);

} // namespace countersign::access
