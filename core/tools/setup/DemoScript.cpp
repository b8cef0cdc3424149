#include "setup/DemoScript.h"

#include "embedded/demo.h"
#include "setup/ConfigFile.h"

namespace countersign::setup {

std::vector<DemoStep> demoScript()
{
    constexpr std::string_view remark = "-- agent: ";
    constexpr std::string_view parameter = "-- bind: ";

    std::vector<DemoStep> steps;
    for (const auto line : linesOf(embedded::demo::script)) {
        if (line.starts_with(remark)) {
            steps.push_back({.remark = std::string(trimmed(line.substr(remark.size())))});
        } else if (line.starts_with(parameter)) {
            steps.back().parameters.emplace_back(trimmed(line.substr(parameter.size())));
        } else if (!steps.empty()) {
            steps.back().sql += line;
        }
    }
    for (DemoStep& step : steps) {
        step.sql = std::string(trimmed(step.sql));
    }
    return steps;
}

} // namespace countersign::setup
