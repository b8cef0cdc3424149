#pragma once

#include "ledger/Database.h"
#include "ledger/Event.h"

/// How the ledger lies in its file; see docs/ledger.md.
namespace countersign::ledger {

/// An entry as it is stored.
struct Row {
    std::int64_t sequence = 0;
    std::string time;
    std::string kind;
    std::int64_t version = 0;
    std::string request;
    std::string hash;
    std::string body;
    std::string document;
};

/// The end of the chain.
struct Head {
    std::int64_t sequence = 0;
    std::string hash;

    bool operator==(const Head&) const = default;
};

/// Whether the database holds nothing at all.
bool isBlank(const Database& database);
void createSchema(const Database& database);
/// Throws LedgerError unless it is a ledger in this version's format.
void checkFormat(const Database& database);

/// Absent unless the table `head` has exactly one row.
std::optional<Head> readHead(const Database& database);
/// From a query that selects the columns of `entries`, in their order.
Row readRow(const Query& query);

/// Covers every other column, and through `previous` every earlier entry.
std::string hashOf(const Row& row, std::string_view previous);

/// Leaves the sequence number and the hash to the writer.
Row toRow(os::Time time, Event event);
/// Throws model::FormatError.
Entry toEntry(Row row);

} // namespace countersign::ledger
