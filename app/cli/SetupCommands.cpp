#include "Commands.h"

#include "model/Names.h"
#include "operate/Inspect.h"
#include "operate/Passphrase.h"
#include "report/Visible.h"
#include "setup/Agents.h"
#include "setup/ConfigFile.h"
#include "setup/Demo.h"
#include "setup/Enrolment.h"
#include "setup/GateProcess.h"
#include "setup/Guidance.h"
#include "setup/Initialize.h"
#include "setup/McpSettings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include <unistd.h>

namespace countersign::cli {
namespace {

/// The values of the set-up commands' options. A run has one command, so they can share.
struct SetupArguments {
    std::string config;
    setup::InitOptions init;
    std::string mode = "strict";
    bool isStartSkipped = false;
    bool isConsoleSkipped = false;
    std::string name;
    std::vector<std::string> targets;
    std::vector<std::string> keyWords;

    [[nodiscard]] std::filesystem::path configFile() const { return setup::configPath(config); }
};

/// Adds commands that act on the shared arguments.
class SetupGroup {
public:
    explicit SetupGroup(Program& program)
        : m_program(program)
    {
    }

    SetupArguments& arguments() { return *m_arguments; }

    CLI::App& addWithConfig(const std::string& name, const std::string& description)
    {
        CLI::App& command = *m_program.root().add_subcommand(name, description);
        command
            .add_option("--config", m_arguments->config,
                        "The gate's configuration (else COUNTERSIGN_CONFIG, else ~/.config/countersign/gate.toml)")
            ->type_name("FILE");
        return command;
    }

    CLI::App& on(CLI::App* command, std::function<int(SetupArguments&)> action)
    {
        m_program.onCommand(command, [arguments = m_arguments, act = std::move(action)] { return act(*arguments); });
        return *command;
    }

private:
    Program& m_program;
    std::shared_ptr<SetupArguments> m_arguments = std::make_shared<SetupArguments>();
};

bool isSet(const char* variable)
{
    const char* const value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

int announceReload(const SetupArguments& arguments)
{
    std::cout.flush();
    std::cerr << (setup::reloadGate(arguments.configFile()) ? "The running gate was told to reload.\n"
                                                            : "No gate is running; this applies when it starts.\n");
    return exitDone;
}

std::string readDatabaseUrl()
{
    if (::isatty(STDIN_FILENO) != 0) {
        return operate::readPassphrase("The database's URL (not shown as you type): ");
    }
    std::string url;
    std::getline(std::cin, url);
    return url;
}

bool askToPin(const setup::PresentedAuthority& authority)
{
    std::cerr << fmt::format("The server's certificate comes from an authority that this machine does not know:\n"
                             "  {}\n  SHA-256 {}\nAnyone on the way could present such a name. Compare the "
                             "fingerprint with one from the database's provider.\nTrust this authority? Type yes: ",
                             report::visible(authority.subject), authority.fingerprint);
    std::string answer;
    std::getline(std::cin, answer);
    return setup::trimmed(answer) == "yes";
}

int runInit(SetupArguments& arguments)
{
    setup::InitOptions& options = arguments.init;
    options.configFile = arguments.configFile();
    options.mode = *model::fromName<model::Mode>(arguments.mode);
    if (options.databaseUrl.empty()) {
        options.databaseUrl = readDatabaseUrl();
    }
    if (::isatty(STDIN_FILENO) != 0) {
        options.trust.confirm = askToPin;
    }
    const auto installation = setup::initialize(options);
    std::cout << setup::describeInstallation(options.configFile, installation)
              << setup::describeMcpSettings(os::thisProgram(), installation.agentUrl) << std::flush;

    std::optional<pid_t> gate;
    if (!arguments.isStartSkipped) {
        gate = setup::startGate(options.configFile, setup::Lifetime::Background)->id();
    }
    std::cout << setup::describeNextSteps(options.configFile, installation, gate);
    return exitDone;
}

int runAgentAdd(const SetupArguments& arguments)
{
    const auto urls = setup::addAgent(arguments.configFile(), arguments.name, arguments.targets);
    for (const auto& url : urls) {
        std::cout << url << '\n';
    }
    std::cerr << "Give that to the agent. Its password is stored nowhere, so it is shown only now.\n";
    if (!urls.empty()) {
        std::cerr << '\n' << setup::describeMcpSettings(os::thisProgram(), urls.front());
    }
    return announceReload(arguments);
}

int runAgentList(const SetupArguments& arguments)
{
    for (const auto& [name, agent] : config::load(arguments.configFile()).agents) {
        std::cout << report::visible(fmt::format("{:<20} {}", name, fmt::join(agent.targets, ", "))) << '\n';
    }
    return exitDone;
}

int runAgentRemove(const SetupArguments& arguments)
{
    setup::removeAgent(arguments.configFile(), arguments.name);
    std::cout << "Removed the agent " << report::visible(arguments.name) << ".\n";
    return announceReload(arguments);
}

int runApproverAdd(const SetupArguments& arguments)
{
    const auto key = setup::readPublicKey(fmt::to_string(fmt::join(arguments.keyWords, " ")));
    setup::addApprover(arguments.configFile(), arguments.name, key);
    std::cout << fmt::format("Enrolled {} for {}.\n", key.fingerprint(), report::visible(arguments.name));
    return announceReload(arguments);
}

int runApproverList(const SetupArguments& arguments)
{
    for (const auto& approver : setup::listApprovers(arguments.configFile())) {
        std::cout << fmt::format("{:<20} {}{}\n", report::visible(approver.name), approver.key.fingerprint(),
                                 approver.isValidAt(os::now()) ? "" : " (not valid now)");
    }
    return exitDone;
}

int runApproverRemove(const SetupArguments& arguments)
{
    for (const auto& approver : setup::removeApprover(arguments.configFile(), arguments.name)) {
        std::cout << fmt::format("Removed {} of {}.\n", approver.key.fingerprint(), report::visible(approver.name));
    }
    return announceReload(arguments);
}

int runDemoCommand(const SetupArguments& arguments)
{
    return setup::runDemo({.hasDisplay = !arguments.isConsoleSkipped && (isSet("DISPLAY") || isSet("WAYLAND_DISPLAY")),
                           .hasTerminal = ::isatty(STDIN_FILENO) != 0,
                           .style = operate::standardOutputStyle()});
}

void addInitCommand(Program& program, SetupGroup& group)
{
    SetupArguments& values = group.arguments();
    CLI::App& init = group.addWithConfig("init", "Set up a gate in front of a database, and start it");
    group.on(&init, [&program](SetupArguments& arguments) {
        if (program.root().count("--socket") > 0) {
            arguments.init.controlSocket = program.socket();
        }
        return runInit(arguments);
    });
    init.add_option("url,--url", values.init.databaseUrl, "The database's URL (else standard input)")
        ->envname("COUNTERSIGN_DATABASE_URL")
        ->type_name("URL");
    CLI::Option* caFile =
        init.add_option("--ca-file", values.init.trust.caFile, "The authority of the database's certificate")
            ->type_name("FILE");
    init.add_option("--fingerprint", values.init.trust.fingerprint,
                    "Pin the authority that the server presents, if it has this fingerprint")
        ->type_name("SHA256")
        ->excludes(caFile);
    init.add_option("--target", values.init.target, "What agents call the database")->capture_default_str();
    init.add_option("--environment", values.init.environment, "Shown in every review")->capture_default_str();
    init.add_option("--mode", values.mode, "What passes without approval")
        ->check(CLI::IsMember({"read-only", "strict", "write"}))
        ->capture_default_str();
    init.add_option("--agent", values.init.agent, "The first agent's name")->capture_default_str();
    init.add_option("--listen", values.init.listen, "Where agents connect (else 127.0.0.1:6544, or a free port)")
        ->type_name("ADDRESS:PORT");
    init.add_flag("--no-start", values.isStartSkipped, "Only write the files");
}

void addAgentCommands(SetupGroup& group)
{
    SetupArguments& values = group.arguments();
    CLI::App& agent = *group.addWithConfig("agent", "Manage agents' logins to the gate").require_subcommand(1);

    CLI::App& add = group.on(agent.add_subcommand("add", "Make a login, and print its URL"), runAgentAdd);
    add.add_option("name", values.name, "The agent's name")->required();
    add.add_option("--target", values.targets, "A target that it may reach (else the only one); may be repeated")
        ->allow_extra_args(false);

    group.on(agent.add_subcommand("list", "List the agents and their targets"), runAgentList);
    group.on(agent.add_subcommand("remove", "Remove a login"), runAgentRemove)
        .add_option("name", values.name, "The agent's name")
        ->required();
}

void addApproverCommands(SetupGroup& group)
{
    SetupArguments& values = group.arguments();
    CLI::App& approver = *group.addWithConfig("approver", "Manage who may approve").require_subcommand(1);

    CLI::App& add = group.on(approver.add_subcommand("add", "Enrol a public key"), runApproverAdd);
    add.add_option("name", values.name, "Whose key it is")->required();
    add.add_option("key", values.keyWords, "'ssh-ed25519 AAAA...', or a .pub file")->required();

    group.on(approver.add_subcommand("list", "List the enrolled keys"), runApproverList);
    group.on(approver.add_subcommand("remove", "Remove a person's keys, or one key"), runApproverRemove)
        .add_option("name", values.name, "The approver's name, or a key's fingerprint")
        ->required();
}

} // namespace

void addSetupCommands(Program& program)
{
    SetupGroup group(program);
    addInitCommand(program, group);
    addAgentCommands(group);
    addApproverCommands(group);
    group.on(program.root().add_subcommand("demo", "Watch a careless agent meet a throwaway gate"), runDemoCommand)
        .add_flag("--no-console", group.arguments().isConsoleSkipped, "Stay in the terminal even with a display");
}

} // namespace countersign::cli
