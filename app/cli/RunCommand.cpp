#include "Commands.h"
#include "DatabaseOptions.h"

#include "os/Process.h"
#include "run/Run.h"

#include <iostream>

#include <unistd.h>

namespace countersign::cli {
namespace {

bool canStart(const std::string& program)
{
    if (program.find('/') == std::string::npos) {
        return os::findProgram(program).has_value();
    }
    return std::filesystem::is_regular_file(program) && ::access(program.c_str(), X_OK) == 0;
}

struct RunArguments {
    std::optional<std::string> url;
    std::vector<std::string> command;
    std::string reason;
};

int runMigrationTool(const RunArguments& given)
{
    const run::Options options{gateUrl(given.url), given.command, given.reason};
    if (!canStart(options.command.front())) {
        throw UsageError("there is no program \"" + options.command.front() + "\" to run; no shell is involved");
    }
    int status = exitRefused;
    runStoppably([&](const std::stop_token& stop) { status = run::runTool(options, std::cerr, stop); });
    return status;
}

} // namespace

void addRunCommand(Program& program)
{
    const auto options = std::make_shared<RunArguments>();
    CLI::App* command = program.root().add_subcommand("run", "Get one approval for all that a migration tool sends");
    command->add_option("COMMAND", options->command, "After --, the tool and its arguments")->required();
    addGateUrlOption(command, options->url);
    command->add_option("--reason", options->reason, "Why, for the operator to read")->type_name("TEXT");
    command->footer("The tool runs twice: on a clone, and after approval on the target. Each time it finds its URL in\n"
                    "DATABASE_URL, and in place of {url} in its arguments.");
    program.onCommand(command, [options] { return runMigrationTool(*options); });
}

} // namespace countersign::cli
