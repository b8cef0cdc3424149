#include "ledger/Format.h"

#include "embedded/ledger.h"
#include "ledger/SearchIndex.h"
#include "signing/Digest.h"

#include <fmt/format.h>

#include <array>

namespace countersign::ledger {

namespace {

/// "CSGN"
constexpr std::int64_t applicationId = 0x4353474E;

void createChain(const Database& database)
{
    database.execute(embedded::ledger::schema);
}

void addCheckpointsAndSearch(const Database& database)
{
    database.execute(embedded::ledger::checkpoints);
    resetSearchIndex(database);
}

/// Each leads to the next format, and a new ledger takes them all. One that has been released never changes, and none
/// may touch an entry.
constexpr std::array migrations{createChain, addCheckpointsAndSearch};
static_assert(migrations.size() == currentFormat);

std::int64_t readNumber(const Database& database, std::string_view sql)
{
    Query query(database, sql);
    return query.next() ? query.integer(0) : 0;
}

} // namespace

bool isBlank(const Database& database)
{
    return readNumber(database, "SELECT count(*) FROM sqlite_schema") == 0 &&
           readNumber(database, "PRAGMA user_version") == 0;
}

void migrate(const Database& database, std::int64_t from, std::int64_t to)
{
    for (auto format = from; format < to; ++format) {
        migrations.at(static_cast<std::size_t>(format))(database);
    }
    database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId, to));
}

std::int64_t checkFormat(const Database& database)
{
    const auto version = readNumber(database, "PRAGMA user_version");
    if (readNumber(database, "PRAGMA application_id") != applicationId || version < 1) {
        database.fail("this file is not a Countersign ledger");
    }
    if (version > currentFormat) {
        database.fail(fmt::format("it is in format {}, from a newer Countersign, and this one reads format {}", version,
                                  currentFormat));
    }
    return version;
}

void refuseForeignFile(const std::filesystem::path& file)
{
    const Database database(file, Database::Access::Peek);
    try {
        const auto format = readNumber(database, "PRAGMA user_version");
        const bool isOurs = readNumber(database, "PRAGMA application_id") == applicationId;
        if (isOurs ? format <= currentFormat : isBlank(database)) {
            return;
        }
    } catch (const LedgerError&) {
        // A gate may be half way through a write. What is really wrong shows when the file is opened in earnest.
        return;
    }
    checkFormat(database);
}

Database openForReading(const std::filesystem::path& file)
{
    refuseForeignFile(file);
    return {file, Database::Access::Read};
}

std::optional<Head> readHead(const Database& database)
{
    Query query(database, "SELECT sequence, hash FROM head");
    if (!query.next()) {
        return std::nullopt;
    }
    Head head{query.integer(0), query.bytes(1)};
    return query.next() ? std::nullopt : std::optional(std::move(head));
}

std::optional<signing::SignedCheckpoint> readLastCheckpoint(const Database& database)
{
    Query query(database, "SELECT statement, signature FROM last_checkpoint");
    if (!query.next()) {
        return std::nullopt;
    }
    signing::SignedCheckpoint last{query.bytes(0), query.bytes(1)};
    return query.next() ? std::nullopt : std::optional(std::move(last));
}

Row readRow(const Query& query)
{
    return {.sequence = query.integer(0),
            .time = query.bytes(1),
            .kind = query.bytes(2),
            .version = query.integer(3),
            .request = query.bytes(4),
            .hash = query.bytes(5),
            .body = query.bytes(6),
            .document = query.bytes(7)};
}

std::string hashOf(const Row& row, std::string_view previous)
{
    // Each field carries its length, so that no byte can move from one field to the next unnoticed.
    std::string framed;
    const auto add = [&framed](std::string_view field) {
        framed.append(std::to_string(field.size())).append(":").append(field).append(",");
    };
    add(previous);
    add(std::to_string(row.sequence));
    add(row.time);
    add(row.kind);
    add(std::to_string(row.version));
    add(row.request);
    add(row.body);
    add(row.document);
    return signing::sha256Hex(framed);
}

} // namespace countersign::ledger
