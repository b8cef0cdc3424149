#include "setup/Guidance.h"

#include "setup/ConfigFile.h"
#include "setup/GateProcess.h"
#include "setup/McpSettings.h"
#include "setup/Shell.h"
#include "setup/SystemGate.h"

#include <fmt/core.h>

namespace countersign::setup {
namespace {

constexpr std::string_view sharedUserWarning = R"(
Whoever can read {} has the database's password, and whoever can write there can enrol a key.
If the agent can run commands as this user, `countersign init --system` makes a gate that is out of its reach.
)";

constexpr std::string_view enrolmentSteps = R"(
Nobody can approve yet. {console} makes your key, and shows the command that enrols it.
With no desktop, enrol an SSH key that the agent cannot use:
  {sudo}{cli} approver add NAME KEY.pub
)";

constexpr std::string_view firstApproval = R"(
For a first approval, send this as the agent. It is held, and changes nothing:
  psql {url} -c "{sql}"
Decide it in the console, or with `countersign pending`, `show` and `approve`.
)";

/// Empty where the other commands find the gate by themselves.
std::string describeVariables(const std::filesystem::path& configFile, const config::Config& config)
{
    std::string variables;
    if (configFile != control::usersConfigFile()) {
        variables += " COUNTERSIGN_CONFIG=" + shellWord(configFile.native());
    }
    if (config.controlSocket != control::socketPath()) {
        variables += " COUNTERSIGN_SOCKET=" + shellWord(config.controlSocket.native());
    }
    return variables.empty() ? ""
                             : "The console and the other commands find this gate after:\n  export" + variables + '\n';
}

} // namespace

std::string describeInstallation(const std::filesystem::path& configFile, const Installation& installation)
{
    return fmt::format(
        "{}Wrote {}.\n\nGive the agent this URL in place of the database's. It is shown only now:\n  {}\n\n{}",
        installation.report, shellWord(configFile.native()), installation.agentUrl,
        describeMcpSettings(os::thisProgram(), installation.agentUrl));
}

std::string describeUsersGate(const std::filesystem::path& configFile, const config::Config& config,
                              std::optional<pid_t> gate)
{
    const auto start = fmt::format("{} --config {}", invocationOf("countersign-gate"), shellWord(configFile.native()));
    const auto state = gate ? fmt::format("The gate is running, and logs to {}.\n  Stop it:         kill {}\n"
                                          "  Start it again:  {}\n",
                                          shellWord(gateLogFile(config).native()), *gate, start)
                            : fmt::format("Start the gate with:\n  {}\n", start);
    return state + describeVariables(configFile, config) +
           fmt::format(sharedUserWarning, shellWord(configFile.parent_path().native()));
}

std::string describeSystemGate(bool isStarted)
{
    if (isStarted) {
        return fmt::format("The gate is running as the user {}, and starts at every boot.\n"
                           "  Its log:  sudo journalctl -u {}\n",
                           gateUserName, gateUnit);
    }
    if (hasServiceManager()) {
        return fmt::format("Start the gate with:\n  sudo systemctl enable --now {}\n", gateUnit);
    }
    return fmt::format("systemd does not run here, so start the gate yourself. It stays in the foreground:\n"
                       "  sudo runuser -u {} -- {} --config {}\n",
                       gateUserName, invocationOf("countersign-gate"), control::installedConfigFile);
}

std::string describeNewLogin()
{
    return fmt::format("\nThe group {0} counts from your next login. Until then, `newgrp {0}` gives a shell from which "
                       "the console and the operator's commands reach the gate.\n",
                       operatorsGroupName);
}

std::string describeEnrolment(bool needsSudo)
{
    return fmt::format(enrolmentSteps, fmt::arg("console", invocationOf("countersign-console")),
                       fmt::arg("sudo", needsSudo ? "sudo " : ""), fmt::arg("cli", invocationOf("countersign")));
}

std::string describeFirstApproval(const std::string& agentUrl, model::Mode mode)
{
    if (mode == model::Mode::ReadOnly) {
        return {};
    }
    // Write mode would pass the temporary table.
    const auto* const sql = mode == model::Mode::Strict ? "create temporary table first_approval ()" : "do 'begin end'";
    return fmt::format(firstApproval, fmt::arg("url", shellWord(agentUrl)), fmt::arg("sql", sql));
}

std::string recommendDoctor()
{
    return fmt::format(
        "\nLast, look for ways round the gate. Run this where the agent works, as its user:\n  {} doctor\n",
        invocationOf("countersign"));
}

} // namespace countersign::setup
