#pragma once

#include "config/Config.h"
#include "setup/NewTarget.h"

// These edit gate.toml, keep all else in it as it was, and write nothing that the gate would refuse.
// They throw Error or config::ConfigError.
namespace countersign::setup {

/// Throws if the name is not free for a new target, or an agent is unknown.
void requireRoomForTarget(const config::Config& config, const std::string& name,
                          const std::vector<std::string>& agents);

/// Lets `agents` reach it too. Its files take the owner of gate.toml. Returns what its Preparer said.
std::string addTarget(const std::filesystem::path& configFile, const TargetOptions& options,
                      const std::vector<std::string>& agents);

struct RemovedTarget {
    /// Those that named it, as they are now.
    std::vector<config::Agent> agents;
    /// Its URL's file and its authority's, where `init` or `target add` made them and nothing else uses them.
    std::vector<std::filesystem::path> deletedFiles;
    std::optional<std::filesystem::path> keptRules;
};

RemovedTarget removeTarget(const std::filesystem::path& configFile, const std::string& name);

/// One line, with no password.
std::string describeTarget(const config::Target& target);

} // namespace countersign::setup
