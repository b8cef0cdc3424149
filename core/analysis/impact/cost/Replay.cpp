#include "impact/cost/Replay.h"

#include "impact/cost/Preparation.h"

#include <fmt/format.h>

namespace countersign::impact {

namespace {

using SessionSettings = std::map<std::string, std::string>;

SessionSettings sessionSettingsOf(postgres::Backend& backend)
{
    SessionSettings settings;
    for (const auto& row :
         backend.query("select name, setting from pg_catalog.pg_settings where source = 'session'").rows) {
        settings[row.at(0).value_or("")] = row.at(1).value_or("");
    }
    return settings;
}

std::optional<std::string> takeSteps(twin::Clone& clone, const std::vector<RehearsedStep>& steps)
{
    for (const auto& step : steps) {
        if (step.isControl) {
            clone.backend().query(step.sql);
        } else if (const auto outcome = clone.apply(step.sql); !outcome.isApplied()) {
            return fmt::format("The twin could not repeat the change: {}.", outcome.message);
        }
    }
    clone.backend().query("commit");
    return std::nullopt;
}

} // namespace

std::optional<std::string> replay(twin::Clone& clone, const std::vector<RehearsedStep>& steps,
                                  const std::vector<Line>& lines, const model::Request& request,
                                  const std::map<std::string, std::string>& settings)
{
    try {
        auto& backend = clone.backend();
        const auto original = sessionSettingsOf(backend);
        auto session = settings;
        // The clone already has the path that the request was classified with.
        if (original.contains("search_path")) {
            session.erase("search_path");
        }
        twin::adoptSettings(backend, session);
        if (auto obstacle = prepare(clone, lines, request)) {
            return obstacle;
        }
        if (auto obstacle = takeSteps(clone, steps)) {
            return obstacle;
        }
        backend.query("discard all");
        twin::adoptSettings(backend, original);
        return std::nullopt;
    } catch (const std::runtime_error& error) {
        return fmt::format("The twin could not commit the change: {}.", clone.cutOffReason().value_or(error.what()));
    }
}

} // namespace countersign::impact
