#include "Commands.h"
#include "DatabaseOptions.h"
#include "SqlArgument.h"

#include "agent/Check.h"
#include "agent/SqlFile.h"
#include "model/Encoding.h"
#include "operate/Inspect.h"

#include <iostream>

namespace countersign::cli {
namespace {

struct CheckOptions {
    std::string file;
    std::optional<std::string> url;
    DatabaseOptions database;
    bool wantsJson = false;
};

std::string sqlToCheck(const CheckOptions& options)
{
    return agent::withUnixLineEnds(readSqlArgument(options.file));
}

agent::Check checkWithoutGate(const standalone::Target& database, const std::string& sql)
{
    model::Request request;
    runStoppably([&](const std::stop_token& stop) { request = standalone::reviewChange(database, sql, stop); });
    return {model::encode(request), request};
}

agent::Check reviewFor(const CheckOptions& options)
{
    const std::string url = options.url.value_or(environmentVariable("COUNTERSIGN_URL"));
    if (const auto database = options.database.target(options.url || !url.empty())) {
        return checkWithoutGate(*database, sqlToCheck(options));
    }
    // An empty URL would be libpq's default server, which is no gate.
    if (url.empty()) {
        throw UsageError("give the gate's URL with --url or COUNTERSIGN_URL, or a database's with --database");
    }
    return agent::check(url, sqlToCheck(options));
}

int runCheck(const CheckOptions& options)
{
    const agent::Check check = reviewFor(options);
    if (options.wantsJson) {
        std::cout << check.document << (check.document.ends_with('\n') ? "" : "\n");
    } else {
        std::cout << report::renderReview(check.request, operate::standardOutputStyle())
                  << "\nOnly checked: nothing was held or run.\n";
    }
    const agent::CheckResult result = agent::resultOf(check.request.evidence);
    if (result == agent::CheckResult::Unknown) {
        return exitUnknown;
    }
    return result == agent::CheckResult::Passed ? exitDone : exitRefused;
}

} // namespace

CLI::Option* addGateUrlOption(CLI::App* command, std::optional<std::string>& url)
{
    return command->add_option("--url", url, "The agent's URL for the gate (else COUNTERSIGN_URL)")->type_name("URL");
}

std::string gateUrl(const std::optional<std::string>& option)
{
    std::string url = option.value_or(environmentVariable("COUNTERSIGN_URL"));
    if (url.empty()) {
        throw UsageError("give the gate's URL with --url or COUNTERSIGN_URL");
    }
    return url;
}

void addAgentCommands(Program& program)
{
    const auto options = std::make_shared<CheckOptions>();
    CLI::App* check = program.root().add_subcommand("check", "Review a file of SQL, with nothing held or run");
    addSqlArgument(check, options->file);
    CLI::Option* url = addGateUrlOption(check, options->url);
    options->database.addDatabase(check, url);
    options->database.addRules(check, url);
    check->add_flag("--json", options->wantsJson, "Print the review as a request document");
    check->footer("Exits 0 if the access rules hold; 1 if they are violated or the SQL fails; 3 if that is unknown.");
    program.onCommand(check, [options] { return runCheck(*options); });

    addSubmitCommand(program);
    addMcpCommand(program);
}

} // namespace countersign::cli
