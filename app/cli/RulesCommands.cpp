#include "Commands.h"
#include "DatabaseOptions.h"

#include "operate/PrintAccess.h"

#include <iostream>

namespace countersign::cli {
namespace {

struct RulesOptions {
    std::string target;
    DatabaseOptions database;
    bool wantsJson = false;
};

std::optional<standalone::Target> databaseFor(Program& program, const RulesOptions& options)
{
    return options.database.target(!options.target.empty() || program.root().count("--socket") > 0 ||
                                   !environmentVariable("COUNTERSIGN_SOCKET").empty());
}

std::string chosenTarget(control::Client& gate, const std::string& wanted)
{
    const std::vector<control::TargetInfo> targets = gate.hello().targets;
    std::string names;
    for (const control::TargetInfo& target : targets) {
        if (target.name == wanted || (wanted.empty() && targets.size() == 1)) {
            return target.name;
        }
        names += (names.empty() ? "" : ", ") + target.name;
    }
    if (targets.empty()) {
        throw operate::Error("the gate has no target; add one with `countersign target add`");
    }
    throw UsageError((wanted.empty() ? "choose a target with --target" : "there is no target " + wanted) +
                     "; the gate has " + names);
}

int runRulesDraft(Program& program, const RulesOptions& options)
{
    if (const auto database = databaseFor(program, options)) {
        std::cout << standalone::draftRules(*database);
    } else {
        control::Client gate(program.socket());
        std::cout << gate.draftRules(chosenTarget(gate, options.target));
    }
    return exitDone;
}

int runRulesCheck(Program& program, const RulesOptions& options)
{
    model::Access access;
    if (const auto database = databaseFor(program, options)) {
        runStoppably([&](const std::stop_token& stop) { access = standalone::checkRules(*database, stop); });
    } else {
        control::Client gate(program.socket());
        access = gate.checkTarget(chosenTarget(gate, options.target));
    }
    operate::printAccess(access, options.wantsJson ? operate::Format::Json : operate::Format::Text, std::cout);
    return exitStatusOf(access.verdict);
}

CLI::Option* addRulesTarget(CLI::App* command, RulesOptions& options)
{
    CLI::Option* target =
        command->add_option("--target", options.target, "The gate's target, if it has several")->type_name("NAME");
    options.database.addDatabase(command, target);
    return target;
}

} // namespace

void addRulesCommands(Program& program)
{
    const auto options = std::make_shared<RulesOptions>();
    CLI::App* rules = program.root().add_subcommand("rules", "Draft and check access rules");

    CLI::App* draft = rules->add_subcommand("draft", "Print unconfirmed rules, read off today's policies and grants");
    addRulesTarget(draft, *options);
    program.onCommand(draft, [&program, options] { return runRulesDraft(program, *options); });

    CLI::App* check = rules->add_subcommand("check", "Test the target as it stands, and ask the advisors");
    options->database.addRules(check, addRulesTarget(check, *options));
    check->add_flag("--json", options->wantsJson, "Print the verdict, the findings and the matrix as JSON");
    check->footer("Exits 0 if the access rules hold; 1 if they are violated; 3 if that is unknown.");
    program.onCommand(check, [&program, options] { return runRulesCheck(program, *options); });
}

} // namespace countersign::cli
