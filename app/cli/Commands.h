#pragma once

#include <CLI/CLI.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>

namespace countersign::cli {

inline constexpr int exitDone = 0;
inline constexpr int exitRefused = 1;
inline constexpr int exitBadUsage = 2;
inline constexpr int exitUnknown = 3;

/// Thrown by an action to end the program with `exitBadUsage`.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The `countersign` program, to which each group of commands adds its own.
class Program {
public:
    /// Returns the exit status. An exception is printed, and ends the program with `exitRefused`.
    using Action = std::function<int()>;

    Program();

    /// For `add_subcommand`.
    CLI::App& root() { return m_root; }

    /// Runs `action` once the whole command line is parsed, if `command` is the innermost one on it.
    void onCommand(const CLI::App* command, Action action);

    /// The control socket that the user chose, before or after the command's name. For use in an action.
    std::filesystem::path socket() const;

    int run(int argc, char** argv);

private:
    int runChosenCommand();

    CLI::App m_root;
    std::string m_socket;
    std::map<const CLI::App*, Action> m_actions;
};

/// Takes a whole number, 0 or more.
void addCountOption(CLI::App* command, const std::string& name, std::optional<std::int64_t>& count,
                    const std::string& description);

CLI::Option* addGateUrlOption(CLI::App* command, std::optional<std::string>& url);
/// What that option or its variable says. Throws UsageError if neither does.
std::string gateUrl(const std::optional<std::string>& option);

/// The program runs these, and the build makes its manual page and completions of them.
void addAllCommands(Program& program);

void addHistoryCommand(Program& program);
void addSetupCommands(Program& program);
void addDoctorCommand(Program& program);
void addOperatorCommands(Program& program);
void addKeyCommands(Program& program);
void addAuditCommands(Program& program);
void addOversightCommands(Program& program);
void addFreezeCommands(Program& program);
void addRulesCommands(Program& program);
void addSubmitCommand(Program& program);
void addMcpCommand(Program& program);
void addRunCommand(Program& program);
void addAgentCommands(Program& program);

} // namespace countersign::cli
