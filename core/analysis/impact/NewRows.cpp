#include "impact/NewRows.h"

#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::impact {

namespace {

/// A column that an INSERT fills, and where in each of its rows the value stands.
struct Filled {
    const Column* column = nullptr;
    std::size_t position = 0;
};

std::vector<Filled> filledColumns(const Insertion& insertion, const std::vector<Column>& columns)
{
    std::vector<Filled> filled;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const auto& column = columns[index];
        const auto& named = insertion.columns;
        const auto position =
            named.empty() ? index : static_cast<std::size_t>(std::ranges::find(named, column.name) - named.begin());
        const auto width = named.empty() ? insertion.width.value_or(columns.size()) : named.size();
        const auto isGiven = [position](const Insertion::Row& row) { return position < row.size() && row[position]; };
        if (position < width && !column.isComputed && std::ranges::all_of(insertion.rows, isGiven)) {
            filled.push_back({&column, position});
        }
    }
    return filled;
}

std::string castRow(const Insertion::Row& row, const std::vector<Filled>& filled)
{
    std::vector<std::string> values;
    for (const auto& [column, position] : filled) {
        values.push_back(fmt::format("cast(({}) as {})", *row.at(position), column->type));
    }
    return fmt::to_string(fmt::join(values, ", "));
}

/// Its columns have no names yet.
std::string castRows(const Write& write, const std::vector<Filled>& filled)
{
    const auto& insertion = write.insertion;
    if (insertion.rows.size() == 1) {
        // Only a SELECT list can have a FROM clause, or return a set.
        return fmt::format("select {} {}", castRow(insertion.rows.front(), filled), insertion.from);
    }
    if (!insertion.rows.empty()) {
        std::vector<std::string> rows;
        for (const auto& row : insertion.rows) {
            rows.push_back(castRow(row, filled));
        }
        return fmt::format("values ({})", fmt::join(rows, "), ("));
    }
    Insertion::Row row;
    std::vector<std::string> names;
    while (names.size() <= std::ranges::max(filled, {}, &Filled::position).position) {
        row.emplace_back(names.emplace_back(fmt::format("countersign_{}", names.size())));
    }
    return fmt::format("select {} from ({}) countersign_source({})", castRow(row, filled), write.sources,
                       fmt::join(names, ", "));
}

} // namespace

bool NewRows::has(const std::string& column) const
{
    return std::ranges::count(columns, column) > 0;
}

std::optional<NewRows> newRowsOf(const Selection& insert, Relations& relations, Prober& prober)
{
    const auto& write = insert.write;
    if (!write.obstacle.empty() || !write.insertion.storesItsValues) {
        return std::nullopt;
    }
    const auto isRepeatable = [&](const std::vector<Filled>& some) {
        return prober.isRepeatable(
            fmt::format("{} select from ({}) countersign_new", write.with, castRows(write, some)), insert.bindings);
    };
    auto filled = filledColumns(write.insertion, relations.columns(insert.target.named()));
    NewRows rows{.isRepeatable = !filled.empty() && isRepeatable(filled)};
    if (!rows.isRepeatable && !write.insertion.rows.empty()) {
        std::erase_if(filled, [&](const Filled& one) { return !isRepeatable({one}); });
        rows.isRepeatable = true;
    }
    if (filled.empty()) {
        return std::nullopt;
    }
    std::vector<std::string> names;
    for (const auto& one : filled) {
        rows.columns.push_back(one.column->name);
        names.push_back(sql::quoteIdentifier(one.column->name));
    }
    rows.query = fmt::format("select * from ({}) countersign_new({})", castRows(write, filled), fmt::join(names, ", "));
    return rows;
}

} // namespace countersign::impact
