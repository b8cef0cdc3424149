#pragma once

#include <filesystem>
#include <string>

namespace countersign::setup {

/// What to paste into each of the common agents, so that it starts `program mcp` with this login.
std::string describeMcpSettings(const std::filesystem::path& program, const std::string& agentUrl);

} // namespace countersign::setup
