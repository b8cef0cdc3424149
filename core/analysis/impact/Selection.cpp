#include "impact/Selection.h"

#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::optional<Selection> conflictingRows(Selection upsert, Relations& relations)
{
    auto& write = upsert.write;
    const auto& columns = relations.columns(upsert.target.named());
    auto inserted = write.conflict->insertedColumns;
    if (inserted.empty()) {
        std::ranges::transform(columns, std::back_inserter(inserted), &Column::name);
    }

    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const auto& name : inserted) {
        const auto column = std::ranges::find(columns, name, &Column::name);
        if (column == columns.end()) {
            return std::nullopt;
        }
        names.push_back(sql::quoteIdentifier(name));
        values.push_back(fmt::format("cast({0} as {1}) as {0}", names.back(), column->type));
    }
    std::vector<std::string> tests;
    for (const auto& key : write.conflict->keys) {
        if (std::ranges::count(inserted, key) == 0) {
            return std::nullopt;
        }
        tests.push_back(fmt::format("{} = excluded.{}", upsert.column(key), sql::quoteIdentifier(key)));
    }
    if (tests.empty()) {
        return std::nullopt;
    }
    write.sources = fmt::format("(select {} from ({}) countersign_new({})) excluded", fmt::join(values, ", "),
                                write.sources, fmt::join(names, ", "));
    write.condition = fmt::format("{} and ({})", fmt::join(tests, " and "), write.condition);
    return upsert;
}

} // namespace countersign::impact
