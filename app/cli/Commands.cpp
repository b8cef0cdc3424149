#include "Commands.h"

#include "control/SocketPath.h"
#include "report/Visible.h"

#include <iostream>

namespace countersign::cli {

Program::Program()
    : m_root("Countersign holds an agent's risky SQL until a person signs for it.", "countersign")
{
    m_root.set_version_flag("--version", "countersign " COUNTERSIGN_VERSION);
    m_root
        .add_option("--socket", m_socket,
                    "The gate's control socket (else COUNTERSIGN_SOCKET, else the installed gate's, else your own)")
        ->type_name("FILE");
    // Commands inherit this, which lets --socket follow them.
    m_root.fallthrough();
    m_root.require_subcommand(0, 1);
}

void Program::onCommand(const CLI::App* command, Action action)
{
    m_actions[command] = std::move(action);
}

std::filesystem::path Program::socket() const
{
    return control::socketPath(m_socket);
}

int Program::run(int argc, char** argv)
{
    try {
        m_root.parse(argc, argv);
        return runChosenCommand();
    } catch (const CLI::ParseError& error) {
        return m_root.exit(error) == 0 ? exitDone : exitBadUsage;
    } catch (const std::exception& error) {
        std::cerr << "countersign: " << report::visibleBlock(error.what()) << '\n';
        return dynamic_cast<const UsageError*>(&error) == nullptr ? exitRefused : exitBadUsage;
    }
}

int Program::runChosenCommand()
{
    const CLI::App* command = &m_root;
    while (!command->get_subcommands().empty()) {
        command = command->get_subcommands().front();
    }
    const auto action = m_actions.find(command);
    if (action == m_actions.end()) {
        std::cerr << m_root.help();
        return exitBadUsage;
    }
    const int status = action->second();
    if (!std::cout.flush()) {
        throw std::runtime_error("could not write to standard output");
    }
    return status;
}

void addAllCommands(Program& program)
{
    addSetupCommands(program);
    addDoctorCommand(program);
    addOperatorCommands(program);
    addKeyCommands(program);
    addOversightCommands(program);
    addFreezeCommands(program);
    addRulesCommands(program);
    addAgentCommands(program);
    addRunCommand(program);
}

} // namespace countersign::cli
