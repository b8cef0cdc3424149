#pragma once

#include "ledger/Database.h"
#include "model/History.h"

namespace countersign::ledger {

struct Match {
    /// In FTS5's syntax.
    std::string query;
    /// Whether it leaves FTS5 to find the words that begin in some way.
    bool hasPrefix = false;
};

/// For all of the filter but its time. Nothing in the filter is read as syntax.
Match matchOf(const Database& database, const model::HistoryFilter& filter);

} // namespace countersign::ledger
