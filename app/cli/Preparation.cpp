#include "Preparation.h"

#include "DatabaseOptions.h"
#include "os/Stoppable.h"
#include "report/Visible.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"

#include <iostream>

#include <unistd.h>

namespace countersign::cli {
namespace {

constexpr const char* prepareCommand = "prepare-target";

/// Ctrl-C must not end the program here: the files written so far hold the password, and would bar the next attempt.
std::string prepareHere(const setup::Preparation& preparation, setup::TwinTrial trial)
{
    std::string text;
    runStoppably([&](const std::stop_token& stop) { text = setup::prepareTarget(preparation, trial, stop); });
    return text;
}

/// With as bare an environment as a service has, so that what works here works for the gate.
std::string prepareAs(const os::User& user, const setup::Preparation& preparation, setup::TwinTrial trial)
{
    // This program's own path may lead through a folder that the user cannot enter.
    os::Command command{.program = "/proc/self/exe",
                        .arguments = {prepareCommand, preparation.rulesFile},
                        .environment = {{"PATH", "/usr/local/bin:/usr/bin:/bin"}},
                        .inheritsEnvironment = false,
                        .directory = "/",
                        .input = preparation.url,
                        .user = user,
                        .hasOwnSession = true};
    if (trial == setup::TwinTrial::Skip) {
        command.arguments.emplace_back("--no-twin");
    }
    os::Completion result;
    runStoppably(
        [&](const std::stop_token& stop) { result = os::runUntilStopped(command, 2 * setup::twinPatience, stop); });
    if (result.status != 0) {
        const std::string cause(result.isTimedOut ? "it took too long" : setup::trimmed(result.errors));
        throw setup::Error(cause + "\nThat was tried as the gate's user, who has none of your files and variables");
    }
    return report::visibleBlock(result.output);
}

} // namespace

setup::Preparer preparer(setup::TwinTrial trial)
{
    return [trial](const setup::Preparation& preparation) {
        if (trial == setup::TwinTrial::Build && ::isatty(STDERR_FILENO) != 0) {
            std::cerr << "Logging in, building the twin and drafting the access rules…\n";
        }
        return preparation.gateUser ? prepareAs(*preparation.gateUser, preparation, trial)
                                    : prepareHere(preparation, trial);
    };
}

void addPrepareCommand(Program& program)
{
    const auto rulesFile = std::make_shared<std::string>();
    CLI::App* command = program.root().add_subcommand(prepareCommand)->group("");
    command->add_option("rules", *rulesFile)->required();
    const CLI::Option* skipsTwin = command->add_flag("--no-twin");
    program.onCommand(command, [rulesFile, skipsTwin] {
        const std::string url(std::istreambuf_iterator<char>(std::cin), {});
        try {
            std::cout << prepareHere({.url = setup::usableUrl(url), .rulesFile = *rulesFile},
                                     skipsTwin->count() > 0 ? setup::TwinTrial::Skip : setup::TwinTrial::Build);
        } catch (const std::runtime_error& error) {
            // Bare, since the caller makes it its own error.
            std::cerr << report::visibleBlock(error.what());
            return exitRefused;
        }
        return exitDone;
    });
}

} // namespace countersign::cli
