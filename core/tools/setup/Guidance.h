#pragma once

#include "setup/Initialize.h"

#include <sys/types.h>

// What `countersign init` prints. Commands in it can be pasted into a shell as they are.
namespace countersign::setup {

std::string describeInstallation(const std::filesystem::path& configFile, const Installation& installation);

/// `gate` is the process of the gate, if it was started.
std::string describeUsersGate(const std::filesystem::path& configFile, const config::Config& config,
                              std::optional<pid_t> gate);

std::string describeSystemGate(bool isStarted);

/// For an operator whose session began before they joined the operators' group.
std::string describeNewLogin();

/// How to enrol a key, where init has not.
std::string describeEnrolment(bool needsSudo);

/// A statement that is held and changes nothing, and where to decide it. Empty for a target that holds nothing.
std::string describeFirstApproval(const std::string& agentUrl, model::Mode mode);

std::string recommendDoctor();

} // namespace countersign::setup
