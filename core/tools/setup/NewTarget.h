#pragma once

#include "model/StatementClass.h"
#include "os/User.h"
#include "setup/Login.h"
#include "setup/NewFiles.h"
#include "setup/Trust.h"

namespace countersign::setup {

/// What is left to do for a target once its certificate is settled.
struct Preparation {
    /// As the gate will use it.
    std::string url;
    std::filesystem::path rulesFile;
    /// Who has to do it, if not the caller. Only the gate's user can tell what the gate will reach, and root must not
    /// write into a folder in which that user can plant links.
    std::optional<os::User> gateUser;
};

/// Logs in, may go on to the twin and the rules, and returns lines that say what came of it. It throws only if the
/// target is not to be added.
using Preparer = std::function<std::string(const Preparation&)>;

struct TargetOptions {
    std::string name = "app";
    std::string url;
    TrustOptions trust;
    std::string environment = "production";
    model::Mode mode = model::Mode::Strict;
    Preparer prepare = [](const Preparation& preparation) { return tryLogin(preparation.url); };
};

/// A target whose name, URL and certificate will do. Nothing has logged in to it yet.
class NewTarget {
public:
    /// Throws Error.
    NewTarget(TargetOptions options, std::filesystem::path configFolder);

    /// Writes the URL's file and the authority's, and returns the table for gate.toml. `rulesFolder` is as it shall
    /// stand there, and empty for the configuration's own.
    std::string write(NewFiles& files, const std::filesystem::path& rulesFolder) const;

private:
    TargetOptions m_options;
    std::filesystem::path m_folder;
    Trust m_trust;
};

/// The files beside gate.toml that are made for a target.
std::string urlFileOf(const std::string& target);
std::string authorityFileOf(const std::string& target);

} // namespace countersign::setup
