#include "report/Manner.h"

#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::report {
namespace {

constexpr std::size_t longestToolCommand = 100;
constexpr std::size_t longestHistoryTables = 160;

Remark bookkeepingRemark(const model::ToolRun& run, std::int64_t statements)
{
    const auto tables = fmt::to_string(fmt::join(run.historyTables, ", "));
    return {"history",
            fmt::format("Bound values may differ in {} marked as bookkeeping{}.", quantity(statements, "statement"),
                        tables.empty() ? "" : ", for " + visibleExcerpt(tables, longestHistoryTables)),
            Tone::Doubt};
}

} // namespace

std::vector<Remark> mannerRemarks(const model::Request& request)
{
    std::vector<Remark> remarks;
    if (request.isUnattended) {
        remarks.push_back({"unattended", "Unattended: approving runs it, with no client waiting.", Tone::Doubt});
    }
    if (const auto& run = request.toolRun) {
        remarks.push_back({"tool's run",
                           fmt::format("A tool's run: approving lets the agent send these statements once, in this "
                                       "order. Its command, unverified: “{}”",
                                       visibleExcerpt(run->command, longestToolCommand)),
                           Tone::Doubt});
        if (const auto marked = std::ranges::count(request.statements, true, &model::Statement::isBookkeeping)) {
            remarks.push_back(bookkeepingRemark(*run, marked));
        }
    }
    return remarks;
}

std::string_view whatApprovingDoes(const model::Request& request)
{
    if (request.isUnattended) {
        return "Once it is approved, the gate runs it at once.";
    }
    return request.toolRun ? "Once it is approved, the agent's tool can run it on the target."
                           : "No client is waiting. If approved, it runs when the agent sends it again.";
}

std::string_view whenItRuns(const model::Request& request)
{
    if (request.isUnattended) {
        return "The gate runs it now, with no client waiting.";
    }
    return request.toolRun ? "It runs once, when the agent's tool sends it before the receipt expires."
                           : "It runs once, when the agent sends it again before the receipt expires.";
}

} // namespace countersign::report
