#include "impact/Selection.h"

#include "sql/Quoting.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::impact {

std::string Selection::select(const std::string& list, const std::string& filter) const
{
    return fmt::format("{} select {} from {} where {}", write.with, list, write.targetItem(target.named().name),
                       write.test(filter));
}

std::string Selection::column(const std::string& name) const
{
    return fmt::format("{}.{}", write.reference(), sql::quoteIdentifier(name));
}

const Assignment* Selection::assignmentTo(const std::string& name) const
{
    const auto found = std::ranges::find(write.assignments, name, &Assignment::column);
    return found == write.assignments.end() ? nullptr : &*found;
}

std::optional<std::string> storedValue(const Selection& selection, const Column& column, Prober& prober)
{
    const auto* assignment = selection.assignmentTo(column.name);
    if (assignment == nullptr || !assignment->value || column.isComputed) {
        return std::nullopt;
    }
    auto value = fmt::format("cast(({}) as {})", *assignment->value, column.type);
    auto anyRow = selection;
    anyRow.write.condition = "true";
    return prober.isRepeatable(anyRow.select("", value + " is null"), selection.bindings) ? std::optional(value)
                                                                                          : std::nullopt;
}

} // namespace countersign::impact
