#include "review/RowGuard.h"

#include "impact/Counters.h"
#include "impact/Discards.h"
#include "impact/LockedCount.h"
#include "impact/Syntax.h"
#include "model/ApprovalRules.h"
#include "review/Keywords.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace countersign::review {

namespace {

using impact::Figure;
using model::RowAction;

constexpr auto notCounting = "track_counts is off, so the server does not count rows";

std::int64_t totalOf(const std::vector<model::RowChange>& rows)
{
    std::int64_t total = 0;
    for (const auto& change : rows) {
        total += change.count.value_or(0);
    }
    return total;
}

/// Spares the parser the bulk of a large batch: only these can drop, empty or rewrite a table by themselves.
bool mayReplaceTables(std::string_view text)
{
    return opensWith(text, {"drop", "truncate", "alter", "cluster", "refresh"});
}

/// TRUNCATE resets a table's counters, so a difference can be negative.
impact::TableCounters growthOf(const impact::TableCounters& before, const impact::TableCounters& after)
{
    return {.name = after.name,
            .inserted = std::max<std::int64_t>(after.inserted - before.inserted, 0),
            .updated = std::max<std::int64_t>(after.updated - before.updated, 0),
            .deleted = std::max<std::int64_t>(after.deleted - before.deleted, 0)};
}

Breach unreadable(const postgres::QueryError& error)
{
    return {fmt::format("the server's row counters could not be read: {}", error.what())};
}

Breach uncountable(std::string_view reason)
{
    return {fmt::format("the rows that it changes cannot be held to the approved limit: {}", reason)};
}

} // namespace

struct RowGuard::State {
    const model::Request& request;
    std::optional<std::int64_t> maxRows;

    std::vector<model::RowChange> rows;
    /// The name under which each table's rows are reported.
    std::map<postgres::Oid, std::string> reportedNames;
    /// Those of the names that stand in for partitions or children.
    std::set<std::string> parents;

    // Of the statement that is being measured.
    impact::Counters baseline;
    std::vector<model::RowChange> discarded;
    /// The tables that it openly drops, empties or rewrites.
    std::vector<postgres::Oid> replaced;

    /// Without a cap: the tables whose deleted rows were counted.
    std::optional<std::set<postgres::Oid>> limitedTables;

    [[nodiscard]] std::optional<std::int64_t> limitOf(const std::string& relation, RowAction action) const
    {
        for (const auto& change : request.evidence.impact.rows) {
            if (!maxRows && change.relation == relation && change.action == action) {
                return model::rowLimit(change);
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] bool watchesStorage() const
    {
        return maxRows || std::ranges::any_of(request.evidence.impact.rows, [](const model::RowChange& change) {
                   return change.action == RowAction::Delete && model::rowLimit(change);
               });
    }

    [[nodiscard]] impact::CounterScope scope() const
    {
        return watchesStorage() ? impact::CounterScope::AllTables : impact::CounterScope::ChangedTables;
    }

    [[nodiscard]] bool isListed(const std::string& relation, std::optional<RowAction> action = {}) const
    {
        return std::ranges::any_of(request.evidence.impact.rows, [&](const model::RowChange& change) {
            return change.relation == relation && change.action == action.value_or(change.action);
        });
    }

    [[nodiscard]] std::optional<Breach> checkLimits(std::string_view verb) const
    {
        auto all = rows;
        for (const auto& change : discarded) {
            addRows(all, change.relation, change.action, Figure{change.count, change.basis});
        }
        for (const auto& change : all) {
            const auto limit = limitOf(change.relation, change.action);
            if (limit && change.count > limit) {
                return Breach{fmt::format("it {} {} of {}, and the count that was approved allows at most {}", verb,
                                          impact::rowsInWords(*change.count), change.relation,
                                          impact::rowsInWords(*limit))};
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<Breach> checkCap(std::string_view verb) const
    {
        if (!maxRows) {
            return checkLimits(verb);
        }
        const auto total = totalOf(rows) + totalOf(discarded);
        if (total <= *maxRows) {
            return std::nullopt;
        }
        return Breach{fmt::format("it {} {}, and the approval allows at most {}", verb, impact::rowsInWords(total),
                                  impact::rowsInWords(*maxRows))};
    }

    std::optional<Breach> countWhole(postgres::Backend& backend, const impact::Relation& relation, RowAction action,
                                     const std::string& through = {})
    {
        const bool isBound = maxRows || limitOf(relation.name, action);
        const auto figure =
            countUnderLock(backend, relation, isBound ? impact::Patience::Long : impact::Patience::Brief);
        if (maxRows && figure.basis != model::Basis::Counted) {
            return uncountable(fmt::format("{} could not be counted: {}", relation.name, figure.note));
        }
        addRows(discarded, relation.name, action, figure, through);
        replaced.push_back(relation.oid);
        return std::nullopt;
    }

    /// Looks the relations up afresh: earlier statements may have renamed, made or filled them since the review.
    std::optional<Breach> countDiscards(postgres::Backend& backend, const std::string& text)
    {
        const auto script = mayReplaceTables(text) ? sql::parseOne(text) : std::nullopt;
        if (!script) {
            return std::nullopt;
        }
        impact::Relations relations(backend);
        const auto tree = script->statements().front().tree();
        const auto discards = impact::findDiscards(tree, backend, relations).value_or(impact::Discards());
        if (const auto* altered = tree["relation"] ? relations.find(impact::relationName(tree["relation"])) : nullptr) {
            replaced.push_back(altered->oid);
        }
        for (const auto& loss : discards.losses) {
            if (auto breach = countWhole(backend, *loss.relation, RowAction::Delete, loss.through)) {
                return breach;
            }
        }
        for (const auto* relation : discards.overwritten) {
            if (auto breach = countWhole(backend, *relation, RowAction::Update)) {
                return breach;
            }
        }
        replaced = impact::withDescendants(backend, replaced);
        return checkCap("would change");
    }

    void learnNames(postgres::Backend& backend, const std::map<postgres::Oid, impact::TableCounters>& tables)
    {
        std::vector<postgres::Oid> unnamed;
        for (const auto& table : tables) {
            if (!reportedNames.contains(table.first)) {
                unnamed.push_back(table.first);
                reportedNames[table.first] = table.second.name;
            }
        }
        if (unnamed.empty()) {
            return;
        }
        for (const auto& [oid, names] : impact::readLineages(backend, unnamed)) {
            const auto listed = std::ranges::find_if(names, [this](const std::string& name) { return isListed(name); });
            reportedNames[oid] = listed == names.end() ? names.front() : *listed;
            if (reportedNames[oid] != names.front()) {
                parents.insert(reportedNames[oid]);
            }
        }
    }

    void addGrowth(postgres::Backend& backend, const impact::Counters& now)
    {
        std::map<postgres::Oid, impact::TableCounters> grown;
        for (const auto& [oid, counters] : now.tables) {
            const auto growth = growthOf(baseline.tables[oid], counters);
            if (growth.inserted + growth.updated + growth.deleted > 0) {
                grown[oid] = growth;
            }
        }
        learnNames(backend, grown);

        std::map<std::string, std::map<RowAction, std::int64_t>> relations;
        for (const auto& [oid, growth] : grown) {
            auto& counts = relations[reportedNames[oid]];
            counts[RowAction::Insert] += growth.inserted;
            counts[RowAction::Update] += growth.updated;
            counts[RowAction::Delete] += growth.deleted;
        }
        for (auto& [name, counts] : relations) {
            addRelation(name, counts);
        }
    }

    void addRelation(const std::string& name, std::map<RowAction, std::int64_t>& counts)
    {
        // The server counts a row that an UPDATE moves to another partition as deleted and inserted.
        if (isListed(name, RowAction::Update) && !isListed(name, RowAction::Insert) && parents.contains(name)) {
            const auto moved = std::min(counts[RowAction::Insert], counts[RowAction::Delete]);
            counts[RowAction::Update] += moved;
            counts[RowAction::Insert] -= moved;
            counts[RowAction::Delete] -= moved;
        }
        for (const auto& [action, count] : counts) {
            if (count > 0) {
                addRows(rows, name, action, Figure::counted(count));
            }
        }
    }

    void findLimitedTables(postgres::Backend& backend)
    {
        std::vector<postgres::Oid> tables;
        for (const auto& table : baseline.tables) {
            tables.push_back(table.first);
        }
        limitedTables.emplace();
        for (const auto& [oid, names] : impact::readLineages(backend, tables)) {
            if (std::ranges::any_of(
                    names, [this](const auto& name) { return limitOf(name, RowAction::Delete).has_value(); })) {
                limitedTables->insert(oid);
            }
        }
    }

    std::optional<Breach> checkStorage(postgres::Backend& backend, const impact::Counters& now)
    {
        for (const auto oid : impact::findReplacedTables(backend, baseline, now)) {
            if (std::ranges::count(replaced, oid) == 0 && (!limitedTables || limitedTables->contains(oid))) {
                return uncountable(fmt::format("code that it ran dropped, emptied or rewrote the table {}",
                                               baseline.tables.at(oid).name));
            }
        }
        return std::nullopt;
    }

    std::optional<Breach> checkForeignTables(const impact::Counters& now)
    {
        for (const auto& name : now.foreignTables) {
            for (const auto action : {RowAction::Insert, RowAction::Update, RowAction::Delete}) {
                if (isListed(name, action) || !isListed(name)) {
                    addRows(rows, name, action, Figure::unknown("its rows are on another server"));
                }
            }
        }
        if (!maxRows || now.foreignTables.empty()) {
            return std::nullopt;
        }
        return uncountable(
            fmt::format("{} is a foreign table, whose rows are on another server", now.foreignTables.front()));
    }

    /// Without counters, what the review listed is all that is known.
    void reportUnknownRows()
    {
        for (const auto& change : request.evidence.impact.rows) {
            const auto isDiscarded =
                std::ranges::count(request.evidence.impact.discards, change.relation, &model::Discard::relation) > 0;
            if (!isDiscarded) {
                addRows(rows, change.relation, change.action, Figure::unknown(notCounting));
            }
        }
    }
};

RowGuard::RowGuard(const model::Request& request, std::optional<std::int64_t> maxRows)
    : m_state(std::make_unique<State>(State{.request = request, .maxRows = maxRows}))
{
}

RowGuard::~RowGuard() = default;

std::optional<Breach> RowGuard::before(postgres::Backend& backend, std::optional<std::size_t> statement)
{
    auto& state = *m_state;
    state.discarded.clear();
    state.replaced.clear();
    try {
        if (statement) {
            if (auto breach = state.countDiscards(backend, state.request.statements.at(*statement).sql)) {
                return breach;
            }
        }
    } catch (const postgres::QueryError& error) {
        if (state.maxRows) {
            return uncountable(error.what());
        }
    }
    try {
        state.baseline = impact::readCounters(backend, state.scope());
        if (!state.maxRows && !state.limitedTables && state.watchesStorage()) {
            state.findLimitedTables(backend);
        }
    } catch (const postgres::QueryError& error) {
        return unreadable(error);
    }
    return state.maxRows && !state.baseline.areKept ? std::optional(uncountable(notCounting)) : std::nullopt;
}

std::optional<Breach> RowGuard::after(postgres::Backend& backend)
{
    auto& state = *m_state;
    for (const auto& change : std::exchange(state.discarded, {})) {
        addRows(state.rows, change.relation, change.action, Figure{change.count, change.basis, change.note},
                change.through);
    }
    try {
        auto now = impact::readCounters(backend, state.scope());
        state.addGrowth(backend, now);
        if (!now.areKept) {
            state.reportUnknownRows();
        }
        auto breach = state.maxRows && !now.areKept ? uncountable(notCounting) : state.checkCap("changed");
        if (auto foreign = state.checkForeignTables(now); !breach) {
            breach = std::move(foreign);
        }
        if (!breach && state.watchesStorage()) {
            breach = state.checkStorage(backend, now);
        }
        state.baseline = std::move(now);
        return breach;
    } catch (const postgres::QueryError& error) {
        return unreadable(error);
    }
}

std::vector<model::RowChange> RowGuard::rows() const
{
    return m_state->rows;
}

} // namespace countersign::review
