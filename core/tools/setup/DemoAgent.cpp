#include "setup/DemoAgent.h"

#include "mcp/Toolbox.h"
#include "report/Visible.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::setup {
namespace {

using mcp::Json;

/// No client is there to time out, so a call waits for as long as its request lives.
Json callTool(const std::string& gateUrl, const std::string& tool, const Json& arguments)
{
    mcp::Call call(std::chrono::hours(24));
    const mcp::ToolResult result = mcp::Toolbox({.gateUrl = gateUrl}).run(tool, arguments, call);
    if (result.isError && !result.value.contains("state")) {
        throw Error(fmt::format("the demo's call of {} failed: {}", tool, mcp::serialize(result.value)));
    }
    return result.value;
}

std::string shownMember(const Json& object, const char* key)
{
    const Json& member = mcp::memberOf(object, key);
    return member.is_string() ? report::visible(member.get<std::string>()) : "";
}

std::string firstWitnessIn(const Json& review)
{
    for (const Json& finding : mcp::memberOf(review, "findings")) {
        if (const Json& witness = mcp::memberOf(finding, "witness"); witness.is_string()) {
            std::string text =
                fmt::format("\n  With it comes the finding: {}\n  And its witness:", shownMember(finding, "message"));
            for (const auto line : linesOf(witness.get_ref<const std::string&>())) {
                text += "\n    " + report::visible(trimmed(line));
            }
            return text;
        }
    }
    return {};
}

} // namespace

DemoAgent::DemoAgent(std::string gateUrl)
    : m_gateUrl(std::move(gateUrl))
    , m_connection(m_gateUrl, "demo-agent")
{
}

bool DemoAgent::needs(const DemoStep& step) const
{
    return !m_hasMigrated || (step.action != DemoAction::Check && step.action != DemoAction::Migrate);
}

std::string DemoAgent::take(const DemoStep& step)
{
    switch (step.action) {
    case DemoAction::Send:
        return send(step);
    case DemoAction::Migrate:
        return migrate(step);
    case DemoAction::Check: {
        const Json review = callTool(m_gateUrl, "check_sql", {{"query", step.sql}});
        return fmt::format("  Nothing was held or run. The verdict is `{}`: {}", shownMember(review, "verdict"),
                           shownMember(review, "summary"));
    }
    case DemoAction::ListMigrations:
        break;
    }
    return "  A read, so it passed:\n    " + mcp::serialize(callTool(m_gateUrl, "list_migrations", Json::object()));
}

std::string DemoAgent::send(const DemoStep& step)
{
    try {
        const auto result = m_connection.query(step.sql, step.parameters);
        std::string text = result.columns.empty() ? "  Approved, and it ran." : "  A read, so it passed:";
        for (const auto& row : result.rows) {
            std::vector<std::string> cells;
            cells.reserve(row.size());
            for (const auto& value : row) {
                cells.push_back(report::visible(value.value_or("NULL")));
            }
            text += fmt::format("\n    {:<10}", fmt::join(cells, " "));
        }
        return text;
    } catch (const postgres::QueryError& error) {
        return fmt::format("  The agent is told: ERROR {}: {}", error.sqlState(), report::visible(error.what()));
    }
}

std::string DemoAgent::migrate(const DemoStep& step)
{
    const Json result = callTool(m_gateUrl, "apply_migration",
                                 {{"name", step.migration}, {"query", step.sql}, {"reason", step.remark}});
    m_hasMigrated = result.at("success") == true;
    if (m_hasMigrated) {
        return fmt::format("  Approved, applied, and recorded as version {}.", shownMember(result, "version"));
    }
    return "  The agent is told: " + shownMember(mcp::memberOf(result, "error"), "message") +
           firstWitnessIn(mcp::memberOf(result, "review"));
}

} // namespace countersign::setup
