#include "setup/Prepare.h"

#include "report/Visible.h"
#include "setup/ConfigFile.h"
#include "setup/Shell.h"
#include "standalone/Standalone.h"
#include "twin/Twin.h"

#include <fmt/core.h>

namespace countersign::setup {
namespace {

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

std::string draftRulesInto(const std::filesystem::path& file, const std::string& url, const std::stop_token& stop)
{
    const std::string shown = shellWord(file.native());
    if (isTaken(file)) {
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
                           report::visible(trimmed(error.what())), shown);
    }
    // The next attempt would keep the file, though it may be for another database.
    if (!stop.stop_requested()) {
        os::createFile(file, rules);
    }
    return text;
}

} // namespace

std::string prepareTarget(const Preparation& preparation, TwinTrial trial, const std::stop_token& stop)
{
    std::string text = tryLogin(preparation.url);
    if (trial == TwinTrial::Build && !stop.stop_requested()) {
        text += tryTwin(preparation.url, stop);
    }
    if (!stop.stop_requested()) {
        text += draftRulesInto(preparation.rulesFile, preparation.url, stop);
    }
    return text;
}

} // namespace countersign::setup
