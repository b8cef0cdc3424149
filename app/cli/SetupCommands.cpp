#include "Preparation.h"
#include "SetupGroup.h"
#include "operate/Inspect.h"
#include "os/Process.h"
#include "report/Visible.h"
#include "setup/Agents.h"
#include "setup/Demo.h"
#include "setup/Enrolment.h"
#include "setup/McpSettings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

namespace countersign::cli {
namespace {

struct LoginArguments {
    std::string name;
    std::vector<std::string> targets;
};

struct ApproverArguments {
    std::string name;
    std::vector<std::string> keyWords;
};

int runAgentAdd(const std::filesystem::path& configFile, const LoginArguments& arguments)
{
    const auto urls = setup::addAgent(configFile, arguments.name, arguments.targets);
    for (const auto& url : urls) {
        std::cout << url << '\n';
    }
    std::cerr << "Give that to the agent. Its password is stored nowhere, so it is shown only now.\n";
    if (!urls.empty()) {
        std::cerr << '\n' << setup::describeMcpSettings(os::thisProgram(), urls.front());
    }
    return announceReload(configFile);
}

int runAgentList(const std::filesystem::path& configFile)
{
    for (const auto& [name, agent] : config::load(configFile).agents) {
        std::cout << report::visible(fmt::format("{:<20} {}", name, fmt::join(agent.targets, ", "))) << '\n';
    }
    return exitDone;
}

int runAgentRemove(const std::filesystem::path& configFile, const std::string& name)
{
    setup::removeAgent(configFile, name);
    std::cout << "Removed the agent " << report::visible(name) << ".\n";
    return announceReload(configFile);
}

int runApproverAdd(const std::filesystem::path& configFile, const ApproverArguments& arguments)
{
    const auto key = setup::readPublicKey(fmt::to_string(fmt::join(arguments.keyWords, " ")));
    setup::addApprover(configFile, arguments.name, key);
    std::cout << fmt::format("Enrolled {} for {}.\n", key.fingerprint(), report::visible(arguments.name));
    return announceReload(configFile);
}

int runApproverList(const std::filesystem::path& configFile)
{
    for (const auto& approver : setup::listApprovers(configFile)) {
        std::cout << fmt::format("{:<20} {}{}\n", report::visible(approver.name), approver.key.fingerprint(),
                                 approver.isValidAt(os::now()) ? "" : " (not valid now)");
    }
    return exitDone;
}

int runApproverRemove(const std::filesystem::path& configFile, const std::string& nameOrFingerprint)
{
    for (const auto& approver : setup::removeApprover(configFile, nameOrFingerprint)) {
        std::cout << fmt::format("Removed {} of {}.\n", approver.key.fingerprint(), report::visible(approver.name));
    }
    return announceReload(configFile);
}

void addLoginCommands(Program& program)
{
    const auto values = std::make_shared<LoginArguments>();
    SetupGroup group(program, "agent", "Manage agents' logins to the gate");

    CLI::App& add = group.add("add", "Make a login, and print its URL",
                              [values](const auto& configFile) { return runAgentAdd(configFile, *values); });
    add.add_option("name", values->name, "The agent's name")->required();
    add.add_option("--target", values->targets, "A target that it may reach (else the only one); may be repeated")
        ->allow_extra_args(false);

    group.add("list", "List the agents and their targets", runAgentList);
    group
        .add("remove", "Remove a login",
             [values](const auto& configFile) { return runAgentRemove(configFile, values->name); })
        .add_option("name", values->name, "The agent's name")
        ->required();
}

void addApproverCommands(Program& program)
{
    const auto values = std::make_shared<ApproverArguments>();
    SetupGroup group(program, "approver", "Manage who may approve");

    CLI::App& add = group.add("add", "Enrol a public key",
                              [values](const auto& configFile) { return runApproverAdd(configFile, *values); });
    add.add_option("name", values->name, "Whose key it is")->required();
    add.add_option("key", values->keyWords, "'ssh-ed25519 AAAA...', or a .pub file")->required();

    group.add("list", "List the enrolled keys", runApproverList);
    group
        .add("remove", "Remove a person's keys, or one key",
             [values](const auto& configFile) { return runApproverRemove(configFile, values->name); })
        .add_option("name", values->name, "The approver's name, or a key's fingerprint")
        ->required();
}

void addDemoCommand(Program& program)
{
    CLI::App* demo = program.root().add_subcommand("demo", "Watch a careless agent meet a throwaway gate");
    const CLI::Option* skipsConsole =
        demo->add_flag("--no-console")->description("Stay in the terminal even with a display");
    program.onCommand(demo, [skipsConsole] {
        return setup::runDemo({.hasDisplay = skipsConsole->count() == 0 && hasDisplay(),
                               .hasTerminal = hasTerminal(),
                               .style = operate::standardOutputStyle()});
    });
}

} // namespace

void addSetupCommands(Program& program)
{
    addInitCommand(program);
    addTargetCommands(program);
    addLoginCommands(program);
    addApproverCommands(program);
    addDemoCommand(program);
    addPrepareCommand(program);
}

} // namespace countersign::cli
