#pragma once

#include "sql/Node.h"

#include <simdjson.h>

namespace countersign::sql {

/// Converts between Node and simdjson, which the public headers leave out.
struct NodeAccess {
    /// `field` is the name under which the parent holds the value.
    static Node wrap(simdjson::dom::element element, std::string_view field = {});
    static simdjson::dom::element unwrap(const Node& node);
};

} // namespace countersign::sql
