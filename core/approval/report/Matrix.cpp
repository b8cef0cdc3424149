#include "report/Matrix.h"

#include "model/Names.h"
#include "report/AccessWording.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace countersign::report {
namespace {

using model::Reach;

constexpr std::size_t longestAbility = 120;

std::string abilityText(const model::Ability& ability, model::Operation operation)
{
    std::string detail = visibleExcerpt(ability.detail, longestAbility);
    if (ability.reach == Reach::Some && !detail.empty()) {
        return detail;
    }
    std::string reach(model::nameOf(ability.reach));
    if (operation == model::Operation::Execute && (ability.reach == Reach::All || ability.reach == Reach::None)) {
        reach = ability.reach == Reach::All ? "yes" : "no";
    }
    return detail.empty() ? reach : reach + " (" + detail + ')';
}

bool isChange(const model::MatrixCell& cell)
{
    return cell.hasChanged || cell.before.reach != cell.after.reach;
}

/// A new relation that a persona cannot touch, or one that goes unmissed, changes nothing for that persona.
bool isNoticeable(const model::MatrixCell& cell)
{
    const auto isNothing = [](Reach reach) { return reach == Reach::Absent || reach == Reach::None; };
    return isChange(cell) && !(isNothing(cell.before.reach) && isNothing(cell.after.reach));
}

MatrixEntry entryOf(const model::MatrixCell& cell, bool isWideOpen)
{
    MatrixEntry entry{abilityText(cell.after, cell.operation), isNoticeable(cell), cell.isFaulty};
    if (entry.hasChanged) {
        const std::string before =
            cell.before.reach == Reach::Absent ? "new" : abilityText(cell.before, cell.operation);
        entry.text = before == entry.text ? entry.text + " (changed)" : before + " → " + entry.text;
    }
    if (cell.isFaulty || isWideOpen) {
        entry.tone = Tone::Risk;
    } else if (cell.after.reach == Reach::Unknown || cell.after.reach == Reach::Error) {
        entry.tone = Tone::Doubt;
    } else if (entry.hasChanged) {
        entry.tone = Tone::Strong;
    }
    return entry;
}

} // namespace

bool MatrixLine::standsOut() const
{
    return std::ranges::any_of(entries, [](const MatrixEntry& entry) { return entry.hasChanged || entry.isFaulty; });
}

std::vector<MatrixLine> matrixLines(const model::Access& access)
{
    struct Group {
        bool isFaulty = false;
        bool hasChanged = false;
        std::map<std::string_view, MatrixLine> lines;
    };
    std::map<std::string_view, Group> groups;
    const auto wideOpen = wideOpenCells(access);
    for (const model::MatrixCell& cell : access.matrix) {
        Group& group = groups[cell.relation];
        group.isFaulty = group.isFaulty || cell.isFaulty;
        group.hasChanged = group.hasChanged || isChange(cell);
        MatrixLine& line = group.lines[cell.persona];
        line.relation = visible(cell.relation);
        line.persona = visible(cell.persona);
        line.entries.at(static_cast<std::size_t>(cell.operation)) = entryOf(cell, wideOpen.contains(&cell));
    }
    std::vector<Group*> ordered;
    ordered.reserve(groups.size());
    for (auto& [relation, group] : groups) {
        ordered.push_back(&group);
    }
    std::ranges::stable_sort(ordered, std::greater(),
                             [](const Group* group) { return std::pair(group->isFaulty, group->hasChanged); });
    std::vector<MatrixLine> lines;
    for (Group* group : ordered) {
        for (auto& [persona, line] : group->lines) {
            lines.push_back(std::move(line));
        }
    }
    return lines;
}

std::size_t operationCount(const std::vector<MatrixLine>& lines)
{
    const bool hasFunction =
        std::ranges::any_of(lines, [](const MatrixLine& line) { return !line.entries.back().text.empty(); });
    return matrixOperations.size() - (hasFunction ? 0 : 1);
}

std::string matrixSummary(const std::vector<model::MatrixCell>& matrix)
{
    std::set<std::string_view> relations;
    for (const model::MatrixCell& cell : matrix) {
        relations.insert(cell.relation);
    }
    const auto changes = std::ranges::count_if(matrix, isNoticeable);
    const auto faults = std::ranges::count_if(matrix, &model::MatrixCell::isFaulty);
    std::string text = quantity(std::ssize(relations), "relation");
    if (changes > 0) {
        text += ", " + quantity(changes, "change");
    }
    if (faults > 0) {
        text += fmt::format(", {} against the rules", number(faults));
    }
    return text;
}

} // namespace countersign::report
