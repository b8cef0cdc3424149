#pragma once

#include "config/Config.h"
#include "setup/NewTarget.h"
#include "signing/Approvers.h"

namespace countersign::setup {

/// A gate that runs as a user of its own, who can read its configuration and not write it.
struct Separation {
    os::User gateUser;
    /// That user's, and it exists.
    std::filesystem::path stateDir;
};

struct InitOptions {
    /// Absolute. The other files go beside it.
    std::filesystem::path configFile;
    TargetOptions target;
    std::string agent = "assistant";
    /// Empty for 127.0.0.1:6544, or a free port if that one is taken.
    std::string listen;
    /// Empty for one in the state folder.
    std::filesystem::path controlSocket;
    std::optional<signing::Approver> approver;
    std::optional<Separation> separation;
};

struct Installation {
    config::Config config;
    std::string agentUrl;
    /// What the target's Preparer said.
    std::string report;
};

/// Throws Error if a gate has its files there.
void requireNoGateAt(const std::filesystem::path& configFile);

/// Writes gate.toml, allowed_signers and the target's files, and prepares the target.
/// It replaces nothing, and leaves no file behind if it throws.
Installation initialize(const InitOptions& options);

} // namespace countersign::setup
