#include "Preparation.h"

#include "DatabaseOptions.h"
#include "os/Stoppable.h"
#include "report/Visible.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"
#include "setup/Shell.h"
#include "twin/Twin.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include <unistd.h>

namespace countersign::cli {
namespace {

constexpr const char* prepareCommand = "prepare-target";
constexpr std::chrono::minutes twinPatience{10};

constexpr std::string_view blankRules =
    R"(# Who may do what to which rows. Every held change to the schema is tried against these rules.
# `countersign rules draft` proposes a start, and the console offers a rule for each new table.
)";

std::string tryTwin(const std::string& url, const std::stop_token& stop)
{
    twin::Twin twin({.targetUrl = url});
    const auto result = twin.clone({.patience = twinPatience}, stop);
    if (const auto* const unavailable = std::get_if<twin::Unavailable>(&result)) {
        return report::visible(unavailable->note) +
               "\nUntil it is, changes to the schema are held with no rehearsal, and their verdict is unknown.\n";
    }
    auto missing = std::get<twin::Clone>(result).missing();
    std::erase_if(missing, [](const twin::Missing& lack) { return lack.hasStandIn; });
    std::string text = "Built the twin, on which changes to the schema are rehearsed.\n";
    if (!missing.empty()) {
        text += report::visible(fmt::format("It lacks {} of the database's objects, first {}.", missing.size(),
                                            missing.front().describe())) +
                '\n';
    }
    return text;
}

std::string draftRulesInto(const std::filesystem::path& file, const std::string& url)
{
    const std::string shown = setup::shellWord(file.native());
    if (setup::isTaken(file)) {
        return fmt::format("Kept the access rules in {}.\n", shown);
    }
    std::string rules(blankRules);
    std::string text = fmt::format("Drafted the access rules in {}. Each counts once you have read it and deleted "
                                   "its line `unconfirmed = true`.\n",
                                   shown);
    try {
        rules = standalone::draftRules({.url = url});
    } catch (const std::runtime_error& error) {
        text = fmt::format("The access rules could not be drafted: {}\n{} has none. `countersign rules draft` tries "
                           "again.\n",
                           report::visible(setup::trimmed(error.what())), shown);
    }
    os::createFile(file, rules);
    return text;
}

std::string prepareHere(const setup::Preparation& preparation, TwinTrial trial)
{
    std::string text = setup::tryLogin(preparation.url);
    if (trial == TwinTrial::Build) {
        runStoppably([&](const std::stop_token& stop) { text += tryTwin(preparation.url, stop); });
    }
    return text + draftRulesInto(preparation.rulesFile, preparation.url);
}

/// With as bare an environment as a service has, so that what works here works for the gate.
std::string prepareAs(const os::User& user, const setup::Preparation& preparation, TwinTrial trial)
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
    if (trial == TwinTrial::Skip) {
        command.arguments.emplace_back("--no-twin");
    }
    os::Completion result;
    runStoppably([&](const std::stop_token& stop) { result = os::runUntilStopped(command, 2 * twinPatience, stop); });
    if (result.status != 0) {
        const std::string cause(result.isTimedOut ? "it took too long" : setup::trimmed(result.errors));
        throw setup::Error(cause + "\nThat was tried as the gate's user, who has none of your files and variables");
    }
    return report::visibleBlock(result.output);
}

} // namespace

setup::Preparer preparer(TwinTrial trial)
{
    return [trial](const setup::Preparation& preparation) {
        if (trial == TwinTrial::Build && ::isatty(STDERR_FILENO) != 0) {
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
                                     skipsTwin->count() > 0 ? TwinTrial::Skip : TwinTrial::Build);
        } catch (const std::runtime_error& error) {
            // Bare, since the caller makes it its own error.
            std::cerr << report::visibleBlock(error.what());
            return exitRefused;
        }
        return exitDone;
    });
}

} // namespace countersign::cli
