#include "Preparation.h"
#include "SetupGroup.h"
#include "TargetArguments.h"
#include "report/Visible.h"
#include "setup/Shell.h"
#include "setup/Targets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

namespace countersign::cli {
namespace {

struct TargetCommandArguments {
    TargetArguments target;
    std::vector<std::string> agents;
};

int runTargetAdd(const std::filesystem::path& configFile, TargetCommandArguments& arguments)
{
    const std::string& name = arguments.target.name();
    // Before anyone is asked for a URL in vain.
    setup::requireRoomForTarget(config::load(configFile), name, arguments.agents);
    std::cout << setup::addTarget(configFile, arguments.target.read(preparer(setup::TwinTrial::Build)),
                                  arguments.agents);
    if (arguments.agents.empty()) {
        std::cout << fmt::format("Added the target {0}. No agent reaches it yet: `countersign agent add NAME --target "
                                 "{0}` makes a login.\n",
                                 name);
    } else {
        std::cout << report::visible(fmt::format("Added the target {0}, for {1}. The URL is the same as before, with "
                                                 "/{0} as the database.",
                                                 name, fmt::join(arguments.agents, ", ")))
                  << '\n';
    }
    return announceReload(configFile);
}

int runTargetList(const std::filesystem::path& configFile)
{
    for (const auto& [name, target] : config::load(configFile).targets) {
        std::cout << setup::describeTarget(target) << '\n';
    }
    return exitDone;
}

int runTargetRemove(const std::filesystem::path& configFile, const std::string& name)
{
    const auto removed = setup::removeTarget(configFile, name);
    std::cout << "Removed the target " << report::visible(name) << ".\n";
    for (const auto& agent : removed.agents) {
        const auto left = agent.targets.empty() ? "no target" : fmt::to_string(fmt::join(agent.targets, ", "));
        std::cout << report::visible(fmt::format("The agent {} now reaches {}.", agent.name, left)) << '\n';
    }
    for (const auto& file : removed.deletedFiles) {
        std::cout << "Deleted " << setup::shellWord(file.native()) << ".\n";
    }
    if (removed.keptRules) {
        std::cout << "Kept its access rules, " << setup::shellWord(removed.keptRules->native()) << ".\n";
    }
    return announceReload(configFile);
}

} // namespace

void addTargetCommands(Program& program)
{
    const auto arguments = std::make_shared<TargetCommandArguments>();
    SetupGroup group(program, "target", "Manage the databases behind the gate");

    CLI::App& add = group.add("add", "Log in to a database, build its twin and draft its rules",
                              [arguments](const auto& configFile) { return runTargetAdd(configFile, *arguments); });
    add.add_option("name", arguments->target.name(), "What agents call the database")->required();
    arguments->target.addTo(add);
    add.add_option("--agent", arguments->agents, "An agent that may reach it too; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);

    group.add("list", "List the targets and where they lead", runTargetList);
    group
        .add("remove", "Remove a target and its URL, and keep its rules",
             [arguments](const auto& configFile) { return runTargetRemove(configFile, arguments->target.name()); })
        .add_option("name", arguments->target.name(), "The target's name")
        ->required();
}

} // namespace countersign::cli
