#include "ledger/Database.h"
#include "ledger/Describe.h"
#include "ledger/Finder.h"
#include "ledger/Reader.h"
#include "ledger/SearchTerms.h"
#include "model/Timestamp.h"

#include <algorithm>

namespace countersign::ledger {

namespace {

using namespace std::chrono_literals;

/// Turns times into sequence numbers by bisection, since entries are written in the order of time.
class Chronology {
public:
    explicit Chronology(const Database& database)
        : m_time(database, "SELECT time FROM entries WHERE sequence >= ? ORDER BY sequence LIMIT 1")
    {
        Query last(database, "SELECT max(sequence) FROM entries");
        m_end = last.next() ? last.integer(0) + 1 : 1;
    }

    os::Time timeOf(std::int64_t sequence)
    {
        const auto time = m_time.with(sequence).next() ? model::parseTime(m_time.bytes(0)) : std::nullopt;
        return time.value_or(os::Time());
    }

    /// One past the last entry if none is that late.
    std::int64_t firstFrom(os::Time time)
    {
        std::int64_t low = 1;
        for (auto high = m_end; low < high;) {
            const auto middle = low + (high - low) / 2;
            if (timeOf(middle) < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    std::int64_t begin(const model::HistoryFilter& filter) { return filter.since ? firstFrom(*filter.since) : 1; }
    std::int64_t end(const model::HistoryFilter& filter) { return filter.until ? firstFrom(*filter.until) : m_end; }

private:
    Query m_time;
    std::int64_t m_end = 1;
};

/// Periods of a round length that begin at a round time in UTC, with nothing counted yet.
model::Timeline periodsCovering(os::Time first, os::Time last, std::size_t most)
{
    constexpr auto roundSteps =
        std::to_array<std::chrono::seconds>({1min, 5min, 15min, 30min, 1h, 3h, 6h, 12h, 24h, 48h, 168h});
    std::chrono::seconds step{};
    for (std::size_t tried = 0;; ++tried) {
        step = tried < roundSteps.size() ? roundSteps.at(tried) : step * 2;
        const os::Time start = first - first.time_since_epoch() % step;
        if (const auto periods = static_cast<std::size_t>((last - start) / step) + 1; periods <= most) {
            return {start, step, std::vector<std::int64_t>(periods)};
        }
    }
}

} // namespace

model::HistoryLines Reader::search(const model::HistoryFilter& filter, std::size_t limit,
                                   std::optional<std::int64_t> before) const
{
    const Transaction snapshot(*m_database, Database::Access::Read);
    Chronology chronology(*m_database);
    const auto end = chronology.end(filter);
    const auto found =
        m_finder->newest(filter, chronology.begin(filter), std::min(end, before.value_or(end)), limit + 1);

    model::HistoryLines page;
    for (const std::int64_t sequence : found) {
        if (page.lines.size() == limit) {
            page.hasMore = true;
        } else if (auto whole = detail(sequence)) {
            page.lines.push_back(std::move(whole->line));
        }
    }
    return page;
}

model::Timeline Reader::timeline(const model::HistoryFilter& filter, std::size_t mostPeriods) const
{
    const Transaction snapshot(*m_database, Database::Access::Read);
    Chronology chronology(*m_database);
    const auto begin = chronology.begin(filter);
    const auto end = chronology.end(filter);
    if (begin >= end) {
        return {};
    }
    const auto first = chronology.timeOf(begin);
    auto timeline =
        periodsCovering(first, std::max(first, chronology.timeOf(end - 1)), std::max<std::size_t>(mostPeriods, 2));

    std::vector<std::int64_t> bounds{begin};
    for (auto time = timeline.start + timeline.step; bounds.size() < timeline.counts.size(); time += timeline.step) {
        bounds.push_back(std::clamp(chronology.firstFrom(time), begin, end));
    }
    bounds.push_back(end);
    timeline.counts = m_finder->countBetween(filter, bounds);
    return timeline;
}

model::FilterChoices Reader::filterChoices() const
{
    Query query(*m_database, "SELECT name FROM search_names WHERE facet = ? ORDER BY name");
    const auto namesOf = [&query](Facet facet) {
        const std::string wanted(facetName(facet));
        std::vector<std::string> names;
        for (query.with(wanted); query.next();) {
            names.push_back(query.bytes(0));
        }
        return names;
    };
    return {namesOf(Facet::Target), namesOf(Facet::Agent), namesOf(Facet::Approver)};
}

std::optional<model::EntryDetail> Reader::detail(std::int64_t sequence) const
{
    auto found = sequence > 0 ? entries(sequence - 1, 1) : std::vector<Entry>();
    if (found.empty() || found.front().sequence != sequence) {
        return std::nullopt;
    }
    Entry& entry = found.front();
    if (const auto* opened = std::get_if<RequestOpened>(&entry.event)) {
        return model::EntryDetail{lineOf(entry, summary(opened->request))};
    }
    return requestOf(entry.event) != nullptr ? std::nullopt : std::optional(describe(std::move(entry)));
}

} // namespace countersign::ledger
