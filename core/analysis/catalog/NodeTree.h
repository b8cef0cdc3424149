#pragma once

#include "catalog/Objects.h"

namespace countersign::catalog {

/// Reads the text of pg_node_tree values. Unlike pg_get_expr and pg_get_viewdef, that takes no lock on any
/// relation, and gives the objects that the server resolved rather than names to resolve again.
Code readNodeTree(std::string_view text);

} // namespace countersign::catalog
