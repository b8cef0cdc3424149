#include "impact/Sampling.h"

#include "impact/Queries.h"
#include "model/Secrets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::impact {

namespace {

constexpr int sampleRows = 5;
constexpr int longestValue = 200;

/// Stands in a query for a sensitive value, which is therefore never fetched.
std::string mask()
{
    return fmt::format("'{}'::pg_catalog.text", model::maskedValue);
}

/// The value as its type prints it, which a cast to text does not always give.
std::string shown(std::size_t position)
{
    return fmt::format("case when pg_catalog.num_nulls(v{0}) operator(pg_catalog.=) 0 "
                       "then pg_catalog.left(pg_catalog.concat(v{0}), {1}) end",
                       position, longestValue + 1);
}

/// Compares what the values print as, since not every type has an equality.
std::string differs(std::size_t before, std::size_t after)
{
    return fmt::format("(pg_catalog.num_nulls(v{0}, v{1}) operator(pg_catalog.=) 1 or (pg_catalog.concat(v{0}) "
                       "collate pg_catalog.\"C\") operator(pg_catalog.<>) pg_catalog.concat(v{1}))",
                       before, after);
}

/// Gives the old values, the new ones, how many joined rows match the row, and then the `comparisons`.
std::string sampleQuery(const Selection& selection, const std::vector<std::string>& oldValues,
                        const std::vector<std::string>& newValues, const std::vector<std::string>& comparisons)
{
    const auto& write = selection.write;
    std::vector<std::string> inner = oldValues;
    std::vector<std::string> computed;
    for (const auto& value : newValues) {
        inner.push_back(fmt::format("countersign_new.countersign_{}", computed.size()));
        computed.push_back(fmt::format("{} as countersign_{}", value, computed.size()));
    }
    computed.emplace_back("pg_catalog.count(*) over () as countersign_matches");
    inner.emplace_back("countersign_new.countersign_matches");

    std::vector<std::string> names;
    std::vector<std::string> outer;
    for (std::size_t position = 0; position < inner.size(); ++position) {
        names.push_back(fmt::format("v{}", position));
        outer.push_back(shown(position));
    }
    outer.insert(outer.end(), comparisons.begin(), comparisons.end());
    const bool isJoined = !write.sources.empty();
    return fmt::format("select {} from ({} select {} from {} cross join lateral (select {} {} limit 1) countersign_new "
                       "where {} limit {}) countersign_sample({})",
                       fmt::join(outer, ", "), write.with, fmt::join(inner, ", "),
                       write.targetItem(selection.target.named().name), fmt::join(computed, ", "),
                       isJoined && !newValues.empty() ? write.matches() : "", write.test(), sampleRows,
                       fmt::join(names, ", "));
}

/// Ends a value that is longer than the limit with an ellipsis, which the server's encoding may lack.
void markCut(postgres::Value& value)
{
    if (!value) {
        return;
    }
    int characters = 0;
    for (std::size_t index = 0; index < value->size(); ++index) {
        const bool continuesCharacter = (static_cast<unsigned char>((*value)[index]) & 0xC0U) == 0x80U;
        if (!continuesCharacter && ++characters > longestValue) {
            value->replace(index, std::string::npos, "…");
            return;
        }
    }
}

Sampling noSample(const Relation& relation, const Answer& answer)
{
    return {.note = fmt::format("has no sample of {}: {}", relation.name, answer.reason)};
}

} // namespace

Sampling takeSample(const Selection& selection, Relations& relations, Prober& prober)
{
    const auto& relation = selection.target.named();
    const auto& columns = relations.columns(relation);
    const bool isUpdate = selection.write.action == model::RowAction::Update;
    model::Sample sample{.relation = relation.name, .action = selection.write.action};

    // For each column, where a row of the answer has its value after the update.
    std::vector<std::optional<std::size_t>> after;
    std::vector<std::string> oldValues;
    std::vector<std::string> newValues;
    std::vector<std::string> comparisons;
    for (const auto& column : columns) {
        sample.columns.push_back(column.name);
        const bool isSecret = prober.isSecret(relation, column);
        oldValues.push_back(isSecret ? mask() : selection.column(column.name));
        if (!isUpdate) {
            continue;
        }
        if (selection.assignmentTo(column.name) == nullptr && !column.isComputed) {
            after.emplace_back(after.size());
        } else if (const auto value = isSecret ? mask() : storedValue(selection, column, prober)) {
            after.emplace_back(columns.size() + newValues.size());
            comparisons.push_back(isSecret ? "true" : differs(after.size() - 1, *after.back()));
            newValues.push_back(*value);
        } else {
            after.emplace_back();
            sample.unknownColumns.push_back(column.name);
        }
    }

    auto answer = prober.ask(sampleQuery(selection, oldValues, newValues, comparisons), selection.bindings);
    if (!answer) {
        return noSample(relation, answer);
    }
    Sampling sampling;
    for (auto& row : answer.rows) {
        std::ranges::for_each(row, markCut);
        if (toCount(row[columns.size() + newValues.size()]) > 1) {
            sampling.note = fmt::format("joins a row of {} to several others, and may take its new values from any "
                                        "of them",
                                        relation.name);
        }
        auto& shownRow = sample.rows.emplace_back();
        shownRow.before.assign(row.begin(), row.begin() + std::ssize(columns));
        for (const auto position : after) {
            shownRow.after.push_back(position ? row[*position] : std::nullopt);
            const bool isAssigned = position && *position >= columns.size();
            shownRow.changed.push_back(isAssigned && row[*position + newValues.size() + 1] == "t");
        }
    }
    if (!sample.rows.empty()) {
        sampling.sample = std::move(sample);
    }
    return sampling;
}

Sampling takeSample(const Selection& insert, const NewRows& rows, Relations& relations, Prober& prober)
{
    const auto& relation = insert.target.named();
    model::Sample sample{.relation = relation.name, .action = model::RowAction::Insert};
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const auto& column : relations.columns(relation)) {
        sample.columns.push_back(column.name);
        if (rows.has(column.name)) {
            values.push_back(prober.isSecret(relation, column) ? mask() : shown(names.size()));
            names.push_back(fmt::format("v{}", names.size()));
        } else {
            values.emplace_back("null");
            sample.unknownColumns.push_back(column.name);
        }
    }
    auto answer = prober.ask(fmt::format("{} select {} from ({} limit {}) countersign_sample({})", insert.write.with,
                                         fmt::join(values, ", "), rows.query, sampleRows, fmt::join(names, ", ")),
                             insert.bindings);
    if (!answer) {
        return noSample(relation, answer);
    }
    for (auto& row : answer.rows) {
        std::ranges::for_each(row, markCut);
        sample.rows.push_back({.after = std::move(row)});
    }
    return sample.rows.empty() ? Sampling() : Sampling{.sample = std::move(sample)};
}

} // namespace countersign::impact
