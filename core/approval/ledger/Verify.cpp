#include "ledger/Verify.h"

#include "ledger/Format.h"
#include "ledger/ReceiptAudit.h"
#include "ledger/SearchIndex.h"
#include "model/Encoding.h"

#include <fmt/format.h>

namespace countersign::ledger {

namespace {

Fault faultAt(std::int64_t sequence, std::string_view what)
{
    return {sequence, fmt::format("entry {} {}", sequence, what)};
}

std::optional<Fault> checkRow(Row row, const Verification& soFar, ReceiptAudit& audit)
{
    const auto sequence = soFar.entries + 1;
    if (row.sequence > sequence) {
        return faultAt(sequence, "was removed");
    }
    if (row.sequence < sequence) {
        return faultAt(row.sequence, "is out of place");
    }
    if (row.hash != hashOf(row, soFar.head)) {
        return faultAt(sequence, "was altered or moved: it does not match its hash");
    }
    try {
        const auto what = audit.check(toEntry(std::move(row)).event);
        return what ? std::optional(faultAt(sequence, *what)) : std::nullopt;
    } catch (const model::FormatError& error) {
        return faultAt(sequence, fmt::format("cannot be read: {}", error.what()));
    }
}

std::optional<Fault> checkEntries(const Database& database, Verification& result)
{
    ReceiptAudit audit;
    Query rows(database, "SELECT sequence, time, kind, version, request, hash, body, document FROM entries ORDER BY 1");
    while (rows.next()) {
        auto row = readRow(rows);
        auto hash = row.hash;
        if (auto fault = checkRow(std::move(row), result, audit)) {
            return fault;
        }
        result = {.entries = result.entries + 1, .receipts = audit.receipts(), .head = std::move(hash)};
    }
    return std::nullopt;
}

std::optional<Fault> checkHead(const Database& database, const Verification& chain)
{
    const auto head = readHead(database);
    if (!head || head->sequence < 0) {
        return Fault{.message = "the record of the chain's end is damaged"};
    }
    if (head->sequence > chain.entries) {
        return faultAt(chain.entries + 1, "was removed");
    }
    if (head->sequence < chain.entries) {
        return faultAt(head->sequence + 1, "lies beyond the recorded end of the chain");
    }
    if (head->hash != chain.head) {
        return faultAt(chain.entries, "does not match the recorded end of the chain");
    }
    return std::nullopt;
}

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
std::optional<Fault> checkStorage(const Database& database)
{
    const auto pristine = Database::inMemory();
    createSchema(pristine);
    if (schemaOf(database) != schemaOf(pristine)) {
        return Fault{.message = "the ledger's tables or indexes were redefined"};
    }
    Query check(database, "PRAGMA integrity_check(1)");
    if (check.next() && check.bytes(0) != "ok") {
        return Fault{.message = fmt::format("the file is damaged: {}", check.bytes(0))};
    }
    if (!isSearchIndexSound(database)) {
        return Fault{.message = "the search index disagrees with the entries, so a search could miss some"};
    }
    return std::nullopt;
}

} // namespace

Verification verify(const std::filesystem::path& file)
{
    const Database database(file, Database::Access::Read);
    const Transaction snapshot(database, Database::Access::Read);
    checkFormat(database);

    Verification result;
    try {
        auto fault = checkEntries(database, result);
        fault = fault ? fault : checkHead(database, result);
        result.fault = fault ? fault : checkStorage(database);
    } catch (const LedgerError& error) {
        result.fault = Fault{.message = fmt::format("reading failed after entry {}: {}", result.entries, error.what())};
    }
    return result;
}

} // namespace countersign::ledger
