#pragma once

#include "mcp/Options.h"

#include <iosfwd>

/// The Model Context Protocol server; see docs/agents.md.
namespace countersign::mcp {

/// Serves one client until its input ends. Only protocol messages are written to `output`.
void serve(const Options& options, std::istream& input, std::ostream& output);

} // namespace countersign::mcp
