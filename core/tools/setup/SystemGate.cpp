#include "setup/SystemGate.h"

#include "control/Client.h"
#include "setup/Accounts.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"
#include "setup/GateProcess.h"
#include "setup/Shell.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <thread>

#include <unistd.h>

namespace countersign::setup {
namespace {

std::optional<SystemAccounts> findSystemAccounts()
{
    const auto gate = os::findUser(gateUserName);
    const auto operators = findGroup(operatorsGroupName);
    return gate && operators ? std::optional(SystemAccounts{*gate, *operators}) : std::nullopt;
}

void ensureSystemFolder(const std::filesystem::path& folder, const Ownership& ownership)
{
    // Only root can write where these lie, so a link in a folder's place is the administrator's.
    std::filesystem::create_directories(folder);
    if (::chown(folder.c_str(), ownership.user, ownership.group) != 0) {
        os::throwSystemError("cannot give " + folder.string() + " its owner");
    }
    std::filesystem::permissions(folder, ownership.mode);
}

void runSystemTool(const std::string& program, const std::vector<std::string>& arguments)
{
    if (const auto result = os::run({.program = program, .arguments = arguments}); result.status != 0) {
        throw Error(fmt::format("`{} {}` failed: {}", program, fmt::join(arguments, " "), trimmed(result.errors)));
    }
}

bool isGateUnitActive()
{
    return os::run({.program = "systemctl", .arguments = {"is-active", "--quiet", gateUnit}}).status == 0;
}

} // namespace

SystemAccounts ensureSystemAccounts()
{
    if (!findSystemAccounts() && os::findProgram("systemd-sysusers")) {
        // It fails if Countersign is not installed, which the message below says better.
        os::run({.program = "systemd-sysusers", .arguments = {"countersign.conf"}});
    }
    if (auto accounts = findSystemAccounts()) {
        return std::move(*accounts);
    }
    throw Error(fmt::format("an installed gate needs the user {} and the group {}, and this machine lacks {}. The "
                            "Debian package makes them. After `cmake --install`, init has systemd-sysusers make them",
                            gateUserName, operatorsGroupName, os::findUser(gateUserName) ? "the group" : "the user"));
}

InitOptions inSystemFolders(InitOptions options, const SystemAccounts& accounts, const std::filesystem::path& root)
{
    using std::filesystem::perms;
    const auto below = [&](const std::filesystem::path& path) { return root / path.relative_path(); };
    const auto stateDir = below("/var/lib/countersign");
    options.configFile = below(control::installedConfigFile);
    options.controlSocket = below(control::installedSocket);
    options.separation = {.gateUser = accounts.gate, .stateDir = stateDir};
    requireNoGateAt(options.configFile);

    ensureSystemFolder(options.configFile.parent_path(), {::geteuid(), accounts.gate.group, perms(0750)});
    ensureSystemFolder(stateDir, {accounts.gate.id, accounts.gate.group, perms(0700)});
    // Set-group-ID, so that the socket takes the operators' group, of which the gate is no member.
    ensureSystemFolder(options.controlSocket.parent_path(), {accounts.gate.id, accounts.operators, perms(02750)});
    return options;
}

bool makeOperator(const os::User& user, const SystemAccounts& accounts)
{
    if (isMemberOf(user, accounts.operators)) {
        return false;
    }
    runSystemTool("gpasswd", {"--add", user.name, operatorsGroupName});
    return true;
}

bool hasServiceManager()
{
    return std::filesystem::exists("/run/systemd/system");
}

void startGateService(const config::Config& config)
{
    using namespace std::chrono_literals;
    runSystemTool("systemctl", {"daemon-reload"});
    runSystemTool("systemctl", {"enable", gateUnit});
    runSystemTool("systemctl", {"restart", gateUnit});
    const auto deadline = std::chrono::steady_clock::now() + 120s;
    while (!isGateListening(config.controlSocket)) {
        if (!isGateUnitActive() || std::chrono::steady_clock::now() > deadline) {
            throw Error(fmt::format("the gate did not start. `sudo journalctl -u {}` shows its log", gateUnit));
        }
        std::this_thread::sleep_for(100ms);
    }
    control::Client(config.controlSocket).hello();
}

bool awaitsNewLogin()
{
    const auto user = os::findUser(ownLoginName());
    const auto operators = findGroup(operatorsGroupName);
    return !os::isRoot() && user && operators && isMemberOf(*user, *operators) && !isInSession(*operators);
}

os::Command withOperatorsGroup(os::Command command)
{
    if (!awaitsNewLogin() || !os::findProgram("sg")) {
        return command;
    }
    std::string line = "exec " + shellQuoted(command.program.native());
    for (const auto& argument : command.arguments) {
        line += ' ' + shellQuoted(argument);
    }
    command.program = "sg";
    command.arguments = {operatorsGroupName, "-c", line};
    return command;
}

} // namespace countersign::setup
