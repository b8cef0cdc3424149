#include "report/DiffLines.h"

#include "report/Visible.h"

#include <algorithm>

namespace countersign::report {
namespace {

std::string titleOf(std::string_view before, std::string_view after)
{
    constexpr std::string_view absent = "/dev/null";
    if (before == absent || before == after) {
        return visible(after);
    }
    return after == absent ? visible(before) : visible(before) + " → " + visible(after);
}

DiffLine bodyLine(std::string_view line)
{
    if (line.starts_with("@@")) {
        return {DiffLine::Kind::Context, "…"};
    }
    if (line.starts_with('-')) {
        return {DiffLine::Kind::Removed, visibleBlock(line)};
    }
    return {line.starts_with('+') ? DiffLine::Kind::Added : DiffLine::Kind::Context, visibleBlock(line)};
}

} // namespace

std::vector<DiffLine> diffLines(std::string_view unifiedDiff)
{
    std::vector<std::string_view> raw;
    while (!unifiedDiff.empty()) {
        raw.push_back(unifiedDiff.substr(0, unifiedDiff.find('\n')));
        unifiedDiff.remove_prefix(std::min(raw.back().size() + 1, unifiedDiff.size()));
    }
    constexpr std::size_t markLength = 4;
    std::vector<DiffLine> lines;
    for (std::size_t index = 0; index < raw.size(); ++index) {
        // A removed SQL comment also starts with three dashes, so it takes all three lines to make a header.
        if (index + 2 < raw.size() && raw[index].starts_with("--- ") && raw[index + 1].starts_with("+++ ") &&
            raw[index + 2].starts_with("@@")) {
            lines.push_back(
                {DiffLine::Kind::Title, titleOf(raw[index].substr(markLength), raw[index + 1].substr(markLength))});
            index += 2;
        } else {
            lines.push_back(bodyLine(raw[index]));
        }
    }
    return lines;
}

} // namespace countersign::report
