#pragma once

#include "config/Config.h"
#include "setup/Trust.h"

namespace countersign::setup {

struct InitOptions {
    /// Absolute. The other files go beside it.
    std::filesystem::path configFile;
    std::string databaseUrl;
    TrustOptions trust;
    std::string target = "app";
    std::string environment = "production";
    model::Mode mode = model::Mode::Strict;
    std::string agent = "assistant";
    /// Empty for 127.0.0.1:6544, or a free port if that one is taken.
    std::string listen;
    /// Empty for one in the state folder.
    std::filesystem::path controlSocket;
};

struct Installation {
    config::Config config;
    std::string agentUrl;
    bool hasSuperuserLogin = false;
};

/// Logs in to the database, then writes gate.toml, the URL's own file, the authority's and an empty allowed_signers.
/// It replaces nothing, and leaves no file behind if it throws.
Installation initialize(const InitOptions& options);

} // namespace countersign::setup
