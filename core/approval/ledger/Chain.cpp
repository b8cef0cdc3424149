#include "ledger/Chain.h"

#include "embedded/ledger.h"

namespace countersign::ledger {

namespace {

constexpr std::string_view unsignedChain = "SELECT *, NULL, NULL FROM entries WHERE sequence > ? ORDER BY sequence";

} // namespace

ChainReader::ChainReader(const std::filesystem::path& file, std::int64_t after)
    : m_database(openForReading(file))
    , m_snapshot(m_database, Database::Access::Read)
    , m_format(checkFormat(m_database))
    , m_links(m_database, m_format < firstSignedFormat ? unsignedChain : embedded::ledger::chain)
{
    m_links.with(after);
}

std::optional<Link> ChainReader::next()
{
    if (!m_links.next()) {
        return std::nullopt;
    }
    Link link{readRow(m_links)};
    if (auto statement = m_links.bytes(8); !statement.empty()) {
        link.checkpoint = {std::move(statement), m_links.bytes(9)};
    }
    return link;
}

ChainEnd ChainReader::end() const
{
    return {readHead(m_database), m_format < firstSignedFormat ? std::nullopt : readLastCheckpoint(m_database)};
}

Standing standingOf(const std::filesystem::path& file, const std::optional<signing::Mark>& mark)
{
    const ChainReader chain(file, 0);
    Standing standing{chain.end().checkpoint};
    if (mark) {
        Query entry(chain.database(), "SELECT 1 FROM entries WHERE sequence = ? AND hash = ?");
        standing.holdsMark = entry.with(mark->sequence, mark->hash).next();
    }
    return standing;
}

} // namespace countersign::ledger
