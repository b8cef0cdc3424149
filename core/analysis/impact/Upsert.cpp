#include "impact/Upsert.h"

#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::impact {

namespace {

bool isArbiter(const UniqueIndex& index, const Conflict& conflict)
{
    if (!conflict.constraint.empty()) {
        return index.constraint == conflict.constraint;
    }
    std::set<std::string> columns;
    for (const auto& key : index.keys) {
        columns.insert(key.column);
    }
    return conflict.keys.empty() || columns == conflict.keys;
}

/// The index whose keys stand for all that the clause may meet. It is plain only if it decides alone.
std::optional<UniqueIndex> arbiterOf(const Selection& half, Relations& relations)
{
    const auto& conflict = *half.write.conflict;
    std::optional<UniqueIndex> arbiter;
    for (const auto& index : relations.uniqueIndexes(half.target.table())) {
        if (!isArbiter(index, conflict)) {
            continue;
        }
        if (arbiter) {
            arbiter->isPlain = arbiter->isPlain && index.isPlain && index.keys == arbiter->keys;
        } else {
            arbiter = index;
        }
    }
    return arbiter;
}

/// The columns of `excluded` that an expression reads. An empty name stands for the whole row.
std::set<std::string> excludedColumnsIn(sql::Node expression)
{
    std::set<std::string> columns;
    sql::walk(expression, [&columns](sql::Node node) {
        if (const auto names = node["fields"].names(); node.is("ColumnRef") && names.front() == "excluded") {
            columns.emplace(names.size() > 1 ? names[1] : "");
        }
        return true;
    });
    return columns;
}

bool knowsAllIn(sql::Node expression, const NewRows& offered)
{
    return std::ranges::all_of(excludedColumnsIn(expression),
                               [&offered](const std::string& column) { return offered.has(column); });
}

/// A row that DO UPDATE gives another key changes what the later rows conflict with.
bool movesKey(const Conflict& conflict, const UniqueIndex::Key& key)
{
    for (const auto target : conflict.assignments) {
        const auto value = target["val"];
        const bool keepsIt = value.is("ColumnRef") && excludedColumnsIn(value).contains(key.column);
        if (target["name"].text() == key.column && !keepsIt) {
            return true;
        }
    }
    return false;
}

std::string doubtAboutConflicts(const Conflict& conflict, const Relation& table, const UniqueIndex& arbiter)
{
    if (!arbiter.isPlain || (table.hasChildren && table.kind != Relation::Kind::Partitioned)) {
        return "conflicts are foreseen by comparing the key columns, which is not all that decides them";
    }
    const auto isMoved = [&conflict](const UniqueIndex::Key& key) { return movesKey(conflict, key); };
    return std::ranges::any_of(arbiter.keys, isMoved) ? "it changes the keys that its later rows may conflict on" : "";
}

std::optional<Selection> asUpdate(Selection half, const NewRows& offered, const std::string& sameKeys)
{
    auto& write = half.write;
    if (!knowsAllIn(write.conflict->condition, offered)) {
        return std::nullopt;
    }
    for (auto& assignment : write.assignments) {
        if (!knowsAllIn(assignment.tree, offered)) {
            assignment.value.reset();
        }
    }
    write.sources = fmt::format("({}) excluded", offered.query);
    write.condition = fmt::format("{} and ({})", sameKeys, write.condition);
    return half;
}

} // namespace

std::optional<Upsert> foreseeConflicts(const Selection& half, Relations& relations, Prober& prober)
{
    const auto& write = half.write;
    const auto arbiter = arbiterOf(half, relations);
    const auto offered = arbiter ? newRowsOf(half, relations, prober) : std::nullopt;
    if (!offered) {
        return std::nullopt;
    }
    std::vector<std::string> keys;
    std::vector<std::string> tests;
    for (const auto& key : arbiter->keys) {
        const auto shown = half.target.shownAs(key.column);
        if (!shown || !offered->has(*shown)) {
            return std::nullopt;
        }
        keys.push_back("excluded." + sql::quoteIdentifier(*shown));
        tests.push_back(fmt::format("{} {} {}", half.column(*shown), key.equality, keys.back()));
    }
    const auto keyList = fmt::to_string(fmt::join(keys, ", "));
    const auto sameKeys = fmt::to_string(fmt::join(tests, " and "));
    const auto hasNoNull = fmt::format("pg_catalog.num_nulls({}) operator(pg_catalog.=) 0", keyList);

    Upsert upsert{.fresh = *offered, .updated = asUpdate(half, *offered, sameKeys)};
    upsert.fresh.query = fmt::format("select * from ({}) excluded where not exists (select from {} where {})",
                                     offered->query, write.targetItem(half.target.named().name), sameKeys);
    // Of several rows with one key only the first is inserted, but a key with a NULL equals no other.
    upsert.inserted = fmt::format("{} select from (select *, pg_catalog.row_number() over () as countersign_place "
                                  "from ({}) excluded) excluded "
                                  "group by {}, case when {} then 0 else countersign_place end",
                                  write.with, upsert.fresh.query, keyList, hasNoNull);
    upsert.repeatedKeys = fmt::format("{} select from ({}) excluded where {} group by {} "
                                      "having pg_catalog.count(*) operator(pg_catalog.>) 1",
                                      write.with, offered->query, hasNoNull, keyList);
    upsert.doubt = half.target.isView() ? "its rows may conflict with others than the view shows"
                                        : doubtAboutConflicts(*write.conflict, half.target.table(), *arbiter);
    return upsert;
}

} // namespace countersign::impact
