#pragma once

#include "postgres/Backend.h"

namespace countersign::server {

/// The contents of one of the migration tools' history tables.
struct HistoryRows {
    /// Schema-qualified and quoted, as the columns are.
    std::string table;
    std::vector<std::string> columns;
    std::vector<postgres::Row> rows;
};

/// Of the ordinary tables in config::historyTables that the role may read. It runs no view and no policy, and so no
/// code of the target's. `target` must be in a transaction block. Throws std::runtime_error.
std::vector<HistoryRows> readHistory(postgres::Backend& target, std::string_view homeSchema);

/// `clone` is a twin::Clone's backend. Throws what it throws.
void writeHistory(postgres::Backend& clone, const std::vector<HistoryRows>& history);

} // namespace countersign::server
