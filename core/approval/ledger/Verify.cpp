#include "ledger/Verify.h"

#include "ledger/ChainAudit.h"
#include "ledger/SearchIndex.h"

#include <fmt/format.h>

#include <limits>

namespace countersign::ledger {

namespace {

std::vector<std::string> schemaOf(const Database& database)
{
    // ANALYZE adds tables of statistics, which change no answer.
    Query query(database, "SELECT sql FROM sqlite_schema WHERE NOT (type = 'table' AND name GLOB 'sqlite_stat*') "
                          "ORDER BY name");
    std::vector<std::string> definitions;
    while (query.next()) {
        definitions.push_back(query.bytes(0));
    }
    return definitions;
}

/// The history is read through indexes, so one that disagreed with the entries could hide a request.
std::optional<Fault> checkStorage(const Database& database, std::int64_t format)
{
    const auto pristine = Database::inMemory();
    migrate(pristine, 0, format);
    if (schemaOf(database) != schemaOf(pristine)) {
        return Fault{.message = "the ledger's tables or indexes were redefined"};
    }
    Query check(database, "PRAGMA integrity_check(1)");
    if (check.next() && check.bytes(0) != "ok") {
        return Fault{.message = fmt::format("the file is damaged: {}", check.bytes(0))};
    }
    if (format >= firstSignedFormat && !isSearchIndexSound(database)) {
        return Fault{.message = "the search index disagrees with the entries, so a search could miss some"};
    }
    return std::nullopt;
}

} // namespace

Verification verify(const std::filesystem::path& file, const Expectations& expectations, const std::stop_token& stop)
{
    ChainReader chain(file, std::numeric_limits<std::int64_t>::min());
    const std::stop_callback interruption(stop, [&chain] { chain.database().interrupt(); });
    ChainAudit audit(expectations);
    const auto goesOn = [&] {
        if (stop.stop_requested()) {
            audit.report(Fault{.message = "the verification was stopped"});
        }
        return !audit.result().fault;
    };
    try {
        for (auto link = chain.next(); link && goesOn(); link = chain.next()) {
            audit.add(std::move(*link));
        }
        audit.finish(chain.end());
        if (goesOn()) {
            audit.report(checkStorage(chain.database(), chain.format()));
        }
    } catch (const LedgerError& error) {
        audit.report(
            Fault{.message = fmt::format("reading failed after entry {}: {}", audit.result().entries, error.what())});
    }
    return audit.result();
}

} // namespace countersign::ledger
