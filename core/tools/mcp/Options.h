#pragma once

#include <chrono>
#include <string>

namespace countersign::mcp {

/// What the operator sees beside the agent's name.
inline constexpr std::string_view applicationName = "countersign mcp";

struct Options {
    /// The agent's login to the gate, and the only credential here.
    std::string gateUrl;
    /// How long a call waits for a person. The official clients give up after 60 seconds.
    std::chrono::seconds wait{45};
    /// The most bytes of rows, or of other data, in one result.
    std::size_t resultBytes = 50'000;
    /// Of the program.
    std::string version;
};

} // namespace countersign::mcp
