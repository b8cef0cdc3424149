#pragma once

#include <filesystem>
#include <string>

namespace countersign::server {

/// Serves agents and operators on the calling thread until SIGTERM or SIGINT, and reloads at SIGHUP.
/// Throws if it cannot start; the message names the cause.
void runGate(const std::filesystem::path& configFile, const std::string& version);

} // namespace countersign::server
