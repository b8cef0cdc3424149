#include "impact/Counters.h"

#include "embedded/impact.h"
#include "impact/Queries.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::impact {

Counters readCounters(postgres::Backend& backend, CounterScope scope)
{
    Counters counters;
    const auto result = backend.query(embedded::impact::rowCounters, {scope == CounterScope::AllTables ? "t" : "f"});
    for (const auto& row : result.rows) {
        if (row[0]) {
            counters.tables[toOid(row[0])] = {*row[1],          toOid(row[2]),    *toCount(row[3]),
                                              *toCount(row[4]), *toCount(row[5]), toCount(row[6]).value_or(0)};
        } else if (row[1]) {
            counters.foreignTables.push_back(*row[1]);
        } else {
            counters.areKept = false;
        }
    }
    return counters;
}

std::vector<postgres::Oid> findReplacedTables(postgres::Backend& backend, const Counters& before, const Counters& after)
{
    // The lock tells this backend's doing from another session's, and outlasts a dropped table.
    constexpr auto ownLock =
        "select from pg_locks where pid = pg_backend_pid() and relation = $1 and mode = 'AccessExclusiveLock'";
    std::vector<postgres::Oid> replaced;
    for (const auto& [table, earlier] : before.tables) {
        const auto later = after.tables.find(table);
        const bool isReplaced = later == after.tables.end() || later->second.storage != earlier.storage ||
                                later->second.bytes < earlier.bytes;
        if (earlier.storage != 0 && isReplaced &&
            !queryCatalog(backend, ownLock, {std::to_string(table)}).rows.empty()) {
            replaced.push_back(table);
        }
    }
    return replaced;
}

std::map<postgres::Oid, std::vector<std::string>> readLineages(postgres::Backend& backend,
                                                               const std::vector<postgres::Oid>& tables)
{
    std::map<postgres::Oid, std::vector<std::string>> lineages;
    const auto result =
        queryCatalog(backend, embedded::impact::lineage, {fmt::format("{{{}}}", fmt::join(tables, ","))});
    for (const auto& row : result.rows) {
        lineages[toOid(row[0])].push_back(*row[1]);
    }
    return lineages;
}

} // namespace countersign::impact
