#pragma once

#include "os/Process.h"
#include "setup/Initialize.h"

// The installed gate, which runs as a system user of its own. Everything here throws Error or std::system_error.
namespace countersign::setup {

inline constexpr const char* gateUserName = "countersign";
inline constexpr const char* operatorsGroupName = "countersign-operators";
inline constexpr const char* gateUnit = "countersign-gate.service";

struct SystemAccounts {
    os::User gate;
    /// May open the control socket.
    gid_t operators = 0;
};

/// For root. Has systemd-sysusers make them, if an installation has not.
SystemAccounts ensureSystemAccounts();

/// Makes the installed gate's three folders below `root`, or mends their owners and modes. Returns `options` with
/// their paths.
InitOptions inSystemFolders(InitOptions options, const SystemAccounts& accounts,
                            const std::filesystem::path& root = "/");

/// For root. Returns false if the user was one already.
bool makeOperator(const os::User& user, const SystemAccounts& accounts);

/// Whether systemd runs this machine, and is not just installed on it.
bool hasServiceManager();

/// For root. Enables the unit, and returns once the gate answers.
void startGateService(const config::Config& config);

/// The command, made to run with the operators' group if this user has joined that since logging in.
os::Command withOperatorsGroup(os::Command command);

/// Whether that is so.
bool awaitsNewLogin();

} // namespace countersign::setup
