#pragma once

#include "model/History.h"

namespace countersign::control {

inline constexpr std::size_t maxPeriods = 200;

/// Answered by model::HistoryLines.
struct SearchHistory {
    model::HistoryFilter filter;
    /// The sequence number of the last line of the previous page.
    std::optional<std::int64_t> before;
    /// From 1 to `maxPageSize`.
    std::size_t limit = 100;

    bool operator==(const SearchHistory&) const = default;
};

/// Answered by a model::Timeline, which spans the entries of the filter's time.
struct GetTimeline {
    model::HistoryFilter filter;
    /// The most that it may have, from 2 to `maxPeriods`.
    std::size_t periods = 60;

    bool operator==(const GetTimeline&) const = default;
};

/// Answered by model::FilterChoices.
struct ListFilterChoices {
    bool operator==(const ListFilterChoices&) const = default;
};

/// Answered by a model::EntryDetail, or by a Failure with the cause NotFound. A request is had with GetRequest.
struct GetEntry {
    std::int64_t sequence = 0;

    bool operator==(const GetEntry&) const = default;
};

} // namespace countersign::control
