#include "setup/Initialize.h"

#include "os/Loopback.h"
#include "setup/Agents.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"

#include <fmt/core.h>

#include <unistd.h>

namespace countersign::setup {
namespace {

constexpr std::string_view configTemplate =
    R"(# Relative paths start at this file's folder. SIGHUP makes the gate read it again.
state_dir = {state}
control_socket = {socket}
listen = {listen}
approvers = "allowed_signers"
)";

constexpr auto readableByGroup = std::filesystem::perms(0640);

std::string defaultListen()
{
    const config::Endpoint usual;
    return fmt::format("{}:{}", usual.address,
                       os::isLoopbackPortFree(usual.port) ? usual.port : os::freeLoopbackPort());
}

std::string gateSettings(const InitOptions& options)
{
    const auto socket = options.controlSocket.empty() ? std::string(control::socketBesideConfig)
                                                      : absolute(options.controlSocket).string();
    return fmt::format(
        configTemplate,
        fmt::arg("state", tomlString(options.separation ? options.separation->stateDir.string() : "state")),
        fmt::arg("socket", tomlString(socket)),
        fmt::arg("listen", tomlString(options.listen.empty() ? defaultListen() : options.listen)));
}

std::string firstAllowedSigners(const std::optional<signing::Approver>& approver)
{
    return "# Who may approve: one `NAME ssh-ed25519 AAAA...` on each line.\n" +
           (approver ? signing::allowedSignersLine(approver->name, approver->key) + '\n' : "");
}

} // namespace

void requireNoGateAt(const std::filesystem::path& configFile)
{
    for (const auto& file : {configFile, configFile.parent_path() / "allowed_signers"}) {
        if (isTaken(file)) {
            throw Error(fmt::format("{} already exists, and init replaces nothing. `countersign target add` puts "
                                    "another database behind that gate. For another gate, name a file in another "
                                    "folder with --config",
                                    file.string()));
        }
    }
}

Installation initialize(const InitOptions& options)
{
    requireNoGateAt(options.configFile);
    const auto folder = options.configFile.parent_path();
    const auto& separation = options.separation;
    const NewAgent agent(options.agent, {options.target.name});
    const std::string allowedSigners = firstAllowedSigners(options.approver);
    const NewTarget target(options.target, folder);

    NewFiles files(separation ? std::optional(Ownership{::geteuid(), separation->gateUser.group, readableByGroup})
                              : std::nullopt);
    if (!separation) {
        files.ensurePrivateFolder(folder);
        files.ensurePrivateFolder(folder / "state");
    }
    files.create(folder / "allowed_signers", allowedSigners, os::publicFile);
    const std::string text =
        gateSettings(options) + target.write(files, separation ? separation->stateDir : "") + agent.toToml();
    const auto config = loadDraft(options.configFile, text);
    if (config.listen.port == 0) {
        throw Error("the agent's URL needs a fixed port, so --listen cannot take 0");
    }
    const config::Target& written = config.targets.at(options.target.name);
    auto report = options.target.prepare({.url = written.url,
                                          .rulesFile = written.accessRules.value_or(""),
                                          .gateUser = separation ? std::optional(separation->gateUser) : std::nullopt});
    files.create(options.configFile, text, os::privateFile);
    files.keep();
    return {.config = config, .agentUrl = agent.urls(config).front(), .report = std::move(report)};
}

} // namespace countersign::setup
