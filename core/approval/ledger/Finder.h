#pragma once

#include "ledger/Match.h"

#include <span>

namespace countersign::ledger {

/// Tells from the search index which lines meet a filter, whatever their time. Call it within a transaction.
class Finder {
public:
    explicit Finder(const Database& database);

    /// The highest sequence numbers from `begin` and below `end`, the highest first.
    std::vector<std::int64_t> newest(const model::HistoryFilter& filter, std::int64_t begin, std::int64_t end,
                                     std::size_t limit);
    /// How many lie from each bound and below the next. There must be two bounds or more, in order.
    std::vector<std::int64_t> countBetween(const model::HistoryFilter& filter, std::span<const std::int64_t> bounds);

private:
    /// FTS5 reads all of a prefix's matches however few are asked for, so the last such search keeps them for its
    /// timeline and its further pages.
    struct Gathered {
        std::string query;
        /// The last entry that the index had taken in.
        std::int64_t mark = 0;
        std::vector<std::int64_t> sequences;
    };

    /// All matches in order, or null for a search that is quicker to ask for piece by piece.
    const std::vector<std::int64_t>* gather(const Match& match);

    const Database& m_database;
    Gathered m_gathered;
};

} // namespace countersign::ledger
