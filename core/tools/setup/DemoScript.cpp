#include "setup/DemoScript.h"

#include "embedded/demo.h"
#include "setup/ConfigFile.h"

namespace countersign::setup {

std::vector<DemoStep> demoScript()
{
    constexpr std::string_view remark = "-- agent: ";
    constexpr std::string_view parameter = "-- bind: ";
    constexpr std::string_view migration = "-- apply_migration: ";

    std::vector<DemoStep> steps;
    for (const auto line : linesOf(embedded::demo::script)) {
        if (line.starts_with(remark)) {
            steps.push_back({.remark = std::string(trimmed(line.substr(remark.size())))});
        } else if (line.starts_with(parameter)) {
            steps.back().parameters.emplace_back(trimmed(line.substr(parameter.size())));
        } else if (line.starts_with(migration)) {
            steps.back().action = DemoAction::Migrate;
            steps.back().migration = trimmed(line.substr(migration.size()));
        } else if (line.starts_with("-- check_sql")) {
            steps.back().action = DemoAction::Check;
        } else if (line.starts_with("-- list_migrations")) {
            steps.back().action = DemoAction::ListMigrations;
        } else if (!steps.empty()) {
            steps.back().sql += line;
        }
    }
    std::string previous;
    for (DemoStep& step : steps) {
        step.sql = std::string(trimmed(step.sql));
        if (step.action == DemoAction::Migrate && step.sql.empty()) {
            step.sql = previous;
        }
        previous = step.sql;
    }
    return steps;
}

} // namespace countersign::setup
