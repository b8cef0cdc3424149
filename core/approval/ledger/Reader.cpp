#include "ledger/Reader.h"

#include "embedded/ledger.h"
#include "ledger/Finder.h"
#include "ledger/Format.h"
#include "ledger/Replay.h"
#include "model/Encoding.h"
#include "model/Timestamp.h"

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

std::vector<Entry> readEntries(const Database& database, Query& query)
{
    std::vector<Entry> entries;
    while (query.next()) {
        entries.push_back(readEntry(database, query));
    }
    return entries;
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

template <typename T>
std::optional<T> nextEvent(const Database& database, Query& query)
{
    return query.next() ? std::optional(std::get<T>(readEntry(database, query).event)) : std::nullopt;
}

template <typename T>
std::optional<T> lastEvent(const Database& database, const std::string& subject = {})
{
    const std::string kind = kindOf(T{});
    Query query(database, embedded::ledger::lastOfKind);
    return nextEvent<T>(database, query.with(subject, kind));
}

} // namespace

Reader::Reader(const std::filesystem::path& file)
    : m_database(std::make_unique<Database>(file, Database::Access::Read))
    , m_finder(std::make_unique<Finder>(*m_database))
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

model::RequestSummary Reader::summary(const model::RequestId& id) const
{
    Query requestEntries(*m_database, embedded::ledger::requestEntries);
    return replayRequest(*m_database, requestEntries, id, Detail::Summary).summary;
}

std::vector<model::RequestSummary> Reader::unclosed() const
{
    Query ids(*m_database, embedded::ledger::unclosed);
    return summariesOf(*m_database, ids);
}

std::vector<Entry> Reader::entries(std::int64_t after, std::size_t limit) const
{
    Query query(*m_database, "SELECT * FROM entries WHERE sequence > ? ORDER BY sequence LIMIT ?");
    return readEntries(*m_database, query.with(after, static_cast<std::int64_t>(limit)));
}

std::vector<Entry> Reader::rulingsSince(os::Time since) const
{
    const std::string start = model::formatTime(since);
    Query query(*m_database, embedded::ledger::rulingsSince);
    return readEntries(*m_database, query.with(start));
}

std::vector<model::Gap> Reader::openGaps() const
{
    Query query(*m_database, embedded::ledger::openGaps);
    std::vector<model::Gap> gaps;
    while (auto opened = nextEvent<GapOpened>(*m_database, query)) {
        gaps.push_back(std::move(opened->gap));
    }
    return gaps;
}

std::optional<GapRecord> Reader::gap(const std::string& id) const
{
    const std::string subject = gapSubject(id);
    Query query(*m_database, "SELECT * FROM entries WHERE request = ? ORDER BY sequence");
    std::optional<GapRecord> found;
    for (const Entry& entry : readEntries(*m_database, query.with(subject))) {
        if (const auto* opened = std::get_if<GapOpened>(&entry.event)) {
            found = GapRecord{.gap = opened->gap};
        } else if (const auto* closed = std::get_if<GapClosed>(&entry.event); closed != nullptr && found) {
            found->closure = *closed;
        }
    }
    return found;
}

std::vector<std::string> Reader::usedNonces() const
{
    Query query(*m_database, embedded::ledger::usedNonces);
    std::vector<std::string> nonces;
    while (query.next()) {
        nonces.push_back(query.bytes(0));
    }
    return nonces;
}

std::vector<ActAccepted> Reader::acceptedActs() const
{
    Query query(*m_database, embedded::ledger::acceptedActs);
    std::vector<ActAccepted> acts;
    while (auto act = nextEvent<ActAccepted>(*m_database, query)) {
        acts.push_back(std::move(*act));
    }
    return acts;
}

std::optional<RulesChanged> Reader::lastRules(const std::string& target) const
{
    return lastEvent<RulesChanged>(*m_database, rulesSubject(target));
}

std::optional<DigestSent> Reader::lastDigest() const
{
    return lastEvent<DigestSent>(*m_database);
}

std::optional<ConfigurationLoaded> Reader::lastConfiguration() const
{
    return lastEvent<ConfigurationLoaded>(*m_database);
}

} // namespace countersign::ledger
