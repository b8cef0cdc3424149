#pragma once

#include "Commands.h"

namespace countersign::cli {

/// A command that works on a gate's configuration, and its subcommands.
class SetupGroup {
public:
    using Action = std::function<int(const std::filesystem::path& configFile)>;

    SetupGroup(Program& program, const std::string& name, const std::string& description);

    CLI::App& add(const std::string& name, const std::string& description, Action action);

private:
    Program& m_program;
    CLI::App& m_command;
    std::shared_ptr<std::string> m_config = std::make_shared<std::string>();
};

/// Has a running gate read its files again, and says whether there is one.
int announceReload(const std::filesystem::path& configFile);

bool hasDisplay();
bool hasTerminal();

void addInitCommand(Program& program);
void addTargetCommands(Program& program);

} // namespace countersign::cli
