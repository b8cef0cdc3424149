#pragma once

#include "setup/Initialize.h"

#include <sys/types.h>

// What `countersign init` prints. Commands in it can be pasted into a shell as they are.
namespace countersign::setup {

std::string describeInstallation(const std::filesystem::path& configFile, const Installation& installation);

/// `gate` is the process of the gate, if it was started.
std::string describeNextSteps(const std::filesystem::path& configFile, const Installation& installation,
                              std::optional<pid_t> gate);

} // namespace countersign::setup
