#include "setup/Guidance.h"

#include "config/ConnectionShares.h"
#include "hosting/Address.h"
#include "postgres/Url.h"
#include "postgres/Verification.h"
#include "report/Visible.h"
#include "setup/GateProcess.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::setup {
namespace {

constexpr std::string_view nextSteps = R"(
Nobody can approve yet. Next:
  1. export COUNTERSIGN_CONFIG={config} COUNTERSIGN_SOCKET={socket}
  2. {console}
     It makes your key, and shows the command that enrols it.
     With no desktop, enrol an SSH key that the agent cannot use:
     {cli} approver add NAME KEY.pub

Whoever can read {folder} has the database's password, and whoever can write there can enrol a key.
If the agent can run commands as this user, run the gate as another: see docs/getting-started.md.
)";

std::string shellWord(const std::filesystem::path& path)
{
    const auto isPlain = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || std::string_view("/._-").find(static_cast<char>(byte)) != std::string::npos;
    };
    if (std::ranges::all_of(path.native(), isPlain)) {
        return path;
    }
    std::string quoted = "'";
    for (const char character : path.native()) {
        quoted += character == '\'' ? "'\\''" : std::string(1, character);
    }
    return report::visible(quoted + '\'');
}

/// The bare name if that finds the program beside this one.
std::string invocationOf(const std::string& name)
{
    const auto beside = os::thisProgram().parent_path() / name;
    std::error_code ignored;
    return std::filesystem::equivalent(os::findProgram(name).value_or(""), beside, ignored) ? name : shellWord(beside);
}

std::string describeConnection(const config::Target& target)
{
    const auto location = postgres::locate(target.url);
    const auto address = hosting::recognize(target.url);
    std::string text =
        report::visible(fmt::format("Logged in to {}:{} / {}{} as {}.", location.host, location.port, location.database,
                                    address.project.empty() ? "" : " of project " + address.project, address.role));
    if (postgres::verifiesServer(target.url)) {
        text += "\nThe gate verifies the server's certificate whenever it logs in.";
    } else if (postgres::forbidsTls(target.url)) {
        text += "\nThe URL says sslmode=disable, so the connection is neither encrypted nor verified.";
    } else {
        text += "\nThe URL leads to this machine, so no certificate is verified.";
    }
    if (const auto limit = target.maxConnections) {
        text += fmt::format("\nThe pooler has few connections, so the gate holds at most {}, {} of them for agents. "
                            "The target's max_connections changes that.",
                            *limit, *limit - config::shares::reserved);
    }
    return text;
}

} // namespace

std::string describeInstallation(const std::filesystem::path& configFile, const Installation& installation)
{
    std::string text = describeConnection(installation.config.targets.begin()->second);
    if (installation.hasSuperuserLogin) {
        text += "\nThat role is a superuser. One that only owns the application's objects is safer.";
    }
    return text + fmt::format("\nWrote {}.\n\nGive the agent this URL in place of the database's. It is shown only "
                              "now:\n  {}\n\n",
                              shellWord(configFile), installation.agentUrl);
}

std::string describeNextSteps(const std::filesystem::path& configFile, const Installation& installation,
                              std::optional<pid_t> gate)
{
    const auto start = fmt::format("{} --config {}", invocationOf("countersign-gate"), shellWord(configFile));
    const auto state = gate ? fmt::format("The gate is running, and logs to {}.\n  Stop it:         kill {}\n"
                                          "  Start it again:  {}\n",
                                          shellWord(gateLogFile(installation.config)), *gate, start)
                            : fmt::format("Start the gate with:\n  {}\n", start);
    return state + fmt::format(nextSteps, fmt::arg("config", shellWord(configFile)),
                               fmt::arg("socket", shellWord(installation.config.controlSocket)),
                               fmt::arg("console", invocationOf("countersign-console")),
                               fmt::arg("cli", invocationOf("countersign")),
                               fmt::arg("folder", shellWord(configFile.parent_path())));
}

} // namespace countersign::setup
