#include "ledger/Reader.h"

#include "embedded/ledger.h"
#include "ledger/Format.h"
#include "ledger/Replay.h"
#include "model/Encoding.h"

#include <fmt/format.h>

namespace countersign::ledger {

namespace {

enum class Detail { Summary, Whole };

Entry readEntry(const Database& database, const Query& query)
{
    try {
        return toEntry(readRow(query));
    } catch (const model::FormatError& error) {
        database.fail(fmt::format("entry {} cannot be read: {}", query.integer(0), error.what()));
    }
}

model::RequestRecord replayRequest(const Database& database, Query& requestEntries, const model::RequestId& id,
                                   Detail detail)
{
    model::RequestRecord record;
    requestEntries.with(id, std::int64_t{detail == Detail::Whole});
    while (requestEntries.next()) {
        advance(record, readEntry(database, requestEntries).event);
    }
    return record;
}

std::vector<model::RequestSummary> summariesOf(const Database& database, Query& ids)
{
    Query requestEntries(database, embedded::ledger::requestEntries);
    std::vector<model::RequestSummary> summaries;
    while (ids.next()) {
        summaries.push_back(replayRequest(database, requestEntries, ids.bytes(0), Detail::Summary).summary);
    }
    return summaries;
}

} // namespace

Reader::Reader(const std::filesystem::path& file)
    : m_database(std::make_unique<Database>(file, Database::Access::Read))
{
    checkFormat(*m_database);
}

Reader::~Reader() = default;

std::vector<model::RequestSummary> Reader::history(std::size_t limit,
                                                   const std::optional<model::RequestId>& before) const
{
    const auto last = before.value_or("");
    Query ids(*m_database, embedded::ledger::history);
    return summariesOf(*m_database, ids.with(static_cast<std::int64_t>(limit), last));
}

std::optional<model::RequestRecord> Reader::record(const model::RequestId& id) const
{
    Query requestEntries(*m_database, embedded::ledger::requestEntries);
    auto record = replayRequest(*m_database, requestEntries, id, Detail::Whole);
    return record.summary.id.empty() ? std::nullopt : std::optional(std::move(record));
}

std::vector<model::RequestSummary> Reader::unclosed() const
{
    Query ids(*m_database, embedded::ledger::unclosed);
    return summariesOf(*m_database, ids);
}

std::vector<Entry> Reader::entries(std::int64_t after, std::size_t limit) const
{
    Query query(*m_database, "SELECT * FROM entries WHERE sequence > ? ORDER BY sequence LIMIT ?");
    query.with(after, static_cast<std::int64_t>(limit));
    std::vector<Entry> entries;
    while (query.next()) {
        entries.push_back(readEntry(*m_database, query));
    }
    return entries;
}

} // namespace countersign::ledger
