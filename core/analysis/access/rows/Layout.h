#pragma once

#include "access/rows/Design.h"

/// Decides how many rows a table gets, and whose they are.
namespace countersign::access::rows {

/// The rows that the table still lacks, up to `limit` in all. `chance` is the Composer's.
std::vector<RowValues> composeRows(const Table& table, const Design& design, Seed seed, double chance,
                                   std::size_t limit);

/// Rows that conflict with none of the table's, though they may with each other.
std::vector<RowValues> composeNewRows(const Table& table, const Design& design, Seed seed);

} // namespace countersign::access::rows
