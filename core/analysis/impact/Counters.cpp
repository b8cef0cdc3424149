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
            counters.tables[toOid(row[0])] = {*row[1], toOid(row[2]), *toCount(row[3]), *toCount(row[4]),
                                              *toCount(row[5])};
        } else {
            counters.areKept = false;
        }
    }
    return counters;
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
