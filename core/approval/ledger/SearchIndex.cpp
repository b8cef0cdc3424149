#include "ledger/SearchIndex.h"

#include "embedded/ledger.h"
#include "ledger/Format.h"
#include "ledger/Indexer.h"
#include "model/Encoding.h"

#include <algorithm>

namespace countersign::ledger {

namespace {

std::optional<std::int64_t> readSearchMark(const Database& database)
{
    if (!Query(database, "SELECT 1 FROM sqlite_schema WHERE name = 'search_mark'").next()) {
        return std::nullopt;
    }
    Query mark(database, "SELECT sequence FROM search_mark");
    return mark.next() ? std::optional(mark.integer(0)) : std::nullopt;
}

void indexEntriesAfter(std::int64_t mark, const Database& ledger, const Database& index)
{
    Indexer indexer(index);
    Query rows(ledger, "SELECT * FROM entries WHERE sequence > ? ORDER BY sequence");
    for (rows.with(mark); rows.next();) {
        mark = rows.integer(0);
        try {
            indexer.add(toEntry(readRow(rows)));
        } catch (const model::FormatError&) {
            // A damaged entry is for verification to report, and must not stop those after it from being written.
            continue;
        }
    }
    indexer.flush();
    Query(index, "UPDATE search_mark SET sequence = ?").with(mark).next();
}

/// The query has one column.
bool haveSameRows(const Database& one, const Database& other, std::string_view sql)
{
    Query left(one, sql);
    Query right(other, sql);
    while (left.next()) {
        if (!right.next() || left.bytes(0) != right.bytes(0)) {
            return false;
        }
    }
    return !right.next();
}

} // namespace

void resetSearchIndex(const Database& database)
{
    database.execute(embedded::ledger::searchSchema);
}

bool hasSearchMark(const Database& database)
{
    return readSearchMark(database).has_value();
}

void updateSearchIndex(const Database& database)
{
    const auto mark = readSearchMark(database);
    if (!mark) {
        resetSearchIndex(database);
    }
    indexEntriesAfter(mark.value_or(0), database, database);
}

bool isSearchIndexSound(const Database& database)
{
    // Without a name, SQLite makes a private file and deletes it afterwards.
    const Database fresh("", Database::Access::Write);
    const Transaction building(fresh, Database::Access::Write);
    resetSearchIndex(fresh);
    indexEntriesAfter(0, database, fresh);
    building.commit();

    for (const Database* each : {&database, &fresh}) {
        each->execute(embedded::ledger::searchWords);
    }
    constexpr auto contents = std::to_array<std::string_view>({
        "SELECT sequence FROM search_mark",
        "SELECT facet || ' ' || name FROM search_names ORDER BY facet, name",
        "SELECT sequence || ' ' || hex(request) || ' ' || state || ' ' || words FROM search_open ORDER BY request",
        "SELECT doc || ' ' || offset || ' ' || term FROM temp.search_words",
    });
    return std::ranges::all_of(contents, [&](std::string_view sql) { return haveSameRows(database, fresh, sql); });
}

} // namespace countersign::ledger
