#pragma once

#include <stdexcept>

namespace countersign::mcp {

/// A tool cannot do as it was asked. The message tells the agent what to change.
class ToolError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace countersign::mcp
