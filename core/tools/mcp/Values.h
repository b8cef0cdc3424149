#pragma once

#include "agent/GateConnection.h"

namespace countersign::mcp {

/// A value as JSON text: a boolean, a number, JSON or an array where its type is one, and otherwise a string.
/// One that is longer than `longest` becomes a string that is cut there.
std::string valueJson(const agent::Field& field, std::size_t longest);

} // namespace countersign::mcp
