#pragma once

#include "ledger/Database.h"
#include "model/History.h"

namespace countersign::ledger {

/// An FTS5 query for all of the filter but its time. Nothing in the filter is read as syntax.
std::string matchOf(const Database& database, const model::HistoryFilter& filter);

} // namespace countersign::ledger
