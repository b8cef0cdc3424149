#include "Commands.h"
#include "SignerOption.h"

#include "operate/Freeze.h"

#include <iostream>

namespace countersign::cli {
namespace {

struct FreezeOptions {
    std::optional<std::string> agent;
    std::string reason;
    SignerOption signer;
    bool wantsList = false;
    bool wantsJson = false;

    /// Empty for all. An unset shell variable must not stand for that.
    [[nodiscard]] std::string chosenAgent() const
    {
        if (agent && agent->empty()) {
            throw UsageError("--agent needs a name; leave it out for all agents");
        }
        return agent.value_or("");
    }
};

void addFreezeOptions(CLI::App& command, FreezeOptions& options)
{
    command.add_option("--agent", options.agent, "One agent (default: all)")->type_name("NAME");
    command.add_option("--reason", options.reason, "Why; it is signed and kept");
    options.signer.addTo(&command);
}

} // namespace

void addFreezeCommands(Program& program)
{
    const auto options = std::make_shared<FreezeOptions>();
    CLI::App* freeze = program.root().add_subcommand("freeze", "Withdraw what is pending, and refuse all but reads");
    addFreezeOptions(*freeze, *options);
    CLI::Option* list = freeze->add_flag("--list", options->wantsList, "Only list the freezes that stand");
    list->excludes("--agent", "--reason");
    freeze->add_flag("--json", options->wantsJson, "List them as JSON")->needs(list);
    program.onCommand(freeze, [&program, options] {
        const std::string agent = options->chosenAgent();
        control::Client gate(program.socket());
        if (options->wantsList) {
            operate::printFreezes(gate, options->wantsJson ? operate::Format::Json : operate::Format::Text, std::cout);
        } else {
            operate::freeze(gate, agent, options->reason, options->signer.chosen(), std::cout);
        }
        return exitDone;
    });

    CLI::App* unfreeze = program.root().add_subcommand("unfreeze", "Lift a freeze");
    addFreezeOptions(*unfreeze, *options);
    program.onCommand(unfreeze, [&program, options] {
        const std::string agent = options->chosenAgent();
        control::Client gate(program.socket());
        operate::unfreeze(gate, agent, options->reason, options->signer.chosen(), std::cout);
        return exitDone;
    });
}

} // namespace countersign::cli
