#pragma once

#include "model/Request.h"

// Adding to an agent's SQL without changing what it means. All of these throw ToolError.
namespace countersign::mcp {

/// With the comments in which the gate looks for claims.
std::string withClaims(const std::string& sql, const model::Claims& claims);

/// With `statements` after its own, and in the same transaction. Throws if `sql` would be more than one.
std::string withinSameTransaction(const std::string& sql, std::string_view statements);

} // namespace countersign::mcp
