#include "SetupGroup.h"

#include "DatabaseOptions.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"
#include "setup/GateProcess.h"

#include <iostream>

#include <unistd.h>

namespace countersign::cli {
namespace {

std::filesystem::path reachableConfig(const std::string& option)
{
    auto file = setup::configPath(option);
    if (file == control::installedConfigFile && ::access(file.c_str(), R_OK) != 0 && errno == EACCES) {
        throw setup::Error("the installed gate's " + file.string() +
                           " is out of this user's reach. Run this with sudo, or name another gate with --config");
    }
    std::error_code ignored;
    if (option.empty() && file == control::usersConfigFile() &&
        std::filesystem::exists(control::installedSocket, ignored)) {
        std::cerr << "This acts on your own gate. The console shows the installed one; for that, use sudo.\n";
    }
    return file;
}

} // namespace

SetupGroup::SetupGroup(Program& program, const std::string& name, const std::string& description)
    : m_program(program)
    , m_command(*program.root().add_subcommand(name, description)->require_subcommand(1))
{
    m_command
        .add_option(
            "--config", *m_config,
            "The gate's configuration (else COUNTERSIGN_CONFIG, else your own gate's, else the installed one's)")
        ->type_name("FILE");
}

CLI::App& SetupGroup::add(const std::string& name, const std::string& description, Action action)
{
    CLI::App* command = m_command.add_subcommand(name, description);
    m_program.onCommand(command,
                        [config = m_config, act = std::move(action)] { return act(reachableConfig(*config)); });
    return *command;
}

int announceReload(const std::filesystem::path& configFile)
{
    std::cout.flush();
    std::cerr << (setup::reloadGate(configFile) ? "The running gate was told to reload.\n"
                                                : "No gate is running; this applies when it starts.\n");
    return exitDone;
}

bool hasDisplay()
{
    return !environmentVariable("DISPLAY").empty() || !environmentVariable("WAYLAND_DISPLAY").empty();
}

bool hasTerminal()
{
    return ::isatty(STDIN_FILENO) != 0;
}

} // namespace countersign::cli
