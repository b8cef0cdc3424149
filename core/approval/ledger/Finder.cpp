#include "ledger/Finder.h"

#include "embedded/ledger.h"

#include <algorithm>
#include <limits>

namespace countersign::ledger {

Finder::Finder(const Database& database)
    : m_database(database)
{
}

std::vector<std::int64_t> Finder::newest(const model::HistoryFilter& filter, std::int64_t begin, std::int64_t end,
                                         std::size_t limit)
{
    const Match match = matchOf(m_database, filter);
    std::vector<std::int64_t> sequences;
    if (const auto* all = gather(match)) {
        for (auto each = std::make_reverse_iterator(std::ranges::lower_bound(*all, end));
             each != all->rend() && *each >= begin && sequences.size() < limit; ++each) {
            sequences.push_back(*each);
        }
        return sequences;
    }
    Query found(m_database, embedded::ledger::searchPage);
    for (found.with(match.query, begin, end, static_cast<std::int64_t>(limit)); found.next();) {
        sequences.push_back(found.integer(0));
    }
    return sequences;
}

std::vector<std::int64_t> Finder::countBetween(const model::HistoryFilter& filter, std::span<const std::int64_t> bounds)
{
    const Match match = matchOf(m_database, filter);
    std::vector<std::int64_t> counts;
    if (const auto* all = gather(match)) {
        for (std::size_t next = 1; next < bounds.size(); ++next) {
            counts.push_back(std::ranges::lower_bound(*all, bounds[next]) -
                             std::ranges::lower_bound(*all, bounds[next - 1]));
        }
        return counts;
    }
    // One pass, because a query for each period would look on to the next match, however far beyond its end.
    Query found(m_database, embedded::ledger::searchAll);
    bool hasMatch = found.with(match.query, bounds.front(), bounds.back()).next();
    for (const std::int64_t end : bounds.subspan(1)) {
        std::int64_t count = 0;
        for (; hasMatch && found.integer(0) < end; hasMatch = found.next()) {
            ++count;
        }
        counts.push_back(count);
    }
    return counts;
}

const std::vector<std::int64_t>* Finder::gather(const Match& match)
{
    if (!match.hasPrefix) {
        m_gathered = {};
        return nullptr;
    }
    Query marks(m_database, "SELECT sequence FROM search_mark");
    const std::int64_t mark = marks.next() ? marks.integer(0) : 0;
    if (m_gathered.query != match.query || m_gathered.mark != mark) {
        m_gathered = {};
        std::vector<std::int64_t> sequences;
        Query found(m_database, embedded::ledger::searchAll);
        for (found.with(match.query, std::int64_t{0}, std::numeric_limits<std::int64_t>::max()); found.next();) {
            sequences.push_back(found.integer(0));
        }
        m_gathered = {match.query, mark, std::move(sequences)};
    }
    return &m_gathered.sequences;
}

} // namespace countersign::ledger
