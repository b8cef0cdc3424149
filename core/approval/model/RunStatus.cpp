#include "model/RunStatus.h"

#include "model/Json.h"

#include <algorithm>
#include <array>

namespace countersign::model {
namespace {

/// In the order of the enumerators.
constexpr auto runStageNames =
    std::to_array<std::string_view>({"rehearsing", "waiting", "approved", "succeeded", "failed"});

void visitRunStatus(auto& status, const auto& visit)
{
    visit("rehearsal_database", status.rehearsalDatabase);
    visit("run_database", status.runDatabase);
    visit("request", status.request);
    visit("included", status.included);
    visit("left_out", status.leftOut);
    visit("strays", status.strays);
    visit("detail", status.detail);
}

} // namespace

std::string encode(const RunStatus& status)
{
    Json json;
    json["stage"] = runStageNames.at(static_cast<std::size_t>(status.stage));
    visitRunStatus(status, [&](const char* key, const auto& value) { json[key] = value; });
    return dumpJson(std::move(json));
}

RunStatus decodeRunStatus(std::string_view text)
{
    const auto json = parseJson(text);
    std::string stage;
    readMember(json, "stage", stage);
    const auto* const named = std::ranges::find(runStageNames, stage);
    if (named == runStageNames.end()) {
        throw FormatError("stage: not one of the known names");
    }
    RunStatus status{.stage = static_cast<RunStatus::Stage>(named - runStageNames.begin())};
    visitRunStatus(status, [&](const char* key, auto& value) { readMember(json, key, value); });
    return status;
}

} // namespace countersign::model
