#include "DatabaseOptions.h"

#include "setup/Interruption.h"

#include <cstdlib>
#include <thread>

namespace countersign::cli {

void DatabaseOptions::addDatabase(CLI::App* command, CLI::Option* gateOption)
{
    command->add_option("--database", m_url, "Read this database, with no gate (else COUNTERSIGN_DATABASE_URL)")
        ->type_name("URL")
        ->excludes(gateOption);
}

void DatabaseOptions::addRules(CLI::App* command, CLI::Option* gateOption)
{
    command->add_option("--rules", m_rules, "The access rules, where there is no gate")
        ->type_name("FILE")
        ->check(CLI::ExistingFile.description(""))
        ->excludes(gateOption);
}

std::optional<standalone::Target> DatabaseOptions::target(bool isGateNamed) const
{
    const std::string url = m_url.value_or(environmentVariable("COUNTERSIGN_DATABASE_URL"));
    if (!m_url && !m_rules && (isGateNamed || url.empty())) {
        return std::nullopt;
    }
    // An empty URL would be libpq's default server.
    if (url.empty()) {
        throw UsageError("give the database's URL with --database or COUNTERSIGN_DATABASE_URL");
    }
    return standalone::Target{url, m_rules.value_or("")};
}

std::string environmentVariable(const char* name)
{
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

void runStoppably(const std::function<void(const std::stop_token&)>& work)
{
    const setup::InterruptionGuard guard;
    std::stop_source stop;
    const std::jthread watcher([&](const std::stop_token& done) {
        while (!done.stop_requested() && !setup::isInterrupted()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        stop.request_stop();
    });
    work(stop.get_token());
    if (setup::isInterrupted()) {
        throw std::runtime_error("interrupted");
    }
}

int exitStatusOf(model::Verdict verdict)
{
    if (verdict == model::Verdict::Unknown) {
        return exitUnknown;
    }
    return verdict == model::Verdict::Holds ? exitDone : exitRefused;
}

} // namespace countersign::cli
