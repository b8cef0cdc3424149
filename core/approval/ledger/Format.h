#pragma once

#include "ledger/Database.h"
#include "ledger/Event.h"
#include "signing/Checkpoint.h"

/// How the ledger lies in its file; see docs/ledger.md.
namespace countersign::ledger {

inline constexpr std::int64_t currentFormat = 2;
/// It brought the checkpoints and the search index.
inline constexpr std::int64_t firstSignedFormat = 2;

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
using Head = signing::Mark;

/// Whether the database holds nothing at all.
bool isBlank(const Database& database);
/// Takes a ledger from one format to a later one, within the caller's transaction. A blank database is in format 0.
void migrate(const Database& database, std::int64_t from, std::int64_t to = currentFormat);
/// Returns the format. Throws LedgerError unless it is a ledger in one that this version knows.
std::int64_t checkFormat(const Database& database);

/// Throws LedgerError for a newer ledger or another program's database, and leaves no trace on it or beside it.
void refuseForeignFile(const std::filesystem::path& file);
Database openForReading(const std::filesystem::path& file);

/// Absent unless the table `head` has exactly one row.
std::optional<Head> readHead(const Database& database);
/// Absent unless the table `last_checkpoint` has exactly one row.
std::optional<signing::SignedCheckpoint> readLastCheckpoint(const Database& database);
/// From a query that selects the columns of `entries`, in their order.
Row readRow(const Query& query);

/// Leaves the sequence number and the hash to the writer.
Row toRow(os::Time time, Event event);
/// Throws model::FormatError.
Entry toEntry(Row row);

/// What the column `kind` holds for events of this one's type, such as `gate_started`.
std::string kindOf(const Event& event);
/// What the column `request` holds for the entries of a gap, and for those of a target's rules.
std::string gapSubject(const std::string& id);
std::string rulesSubject(const std::string& target);

/// Covers every other column, and through `previous` every earlier entry.
std::string hashOf(const Row& row, std::string_view previous);

} // namespace countersign::ledger
