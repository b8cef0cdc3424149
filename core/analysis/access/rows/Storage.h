#pragma once

#include "access/rows/Table.h"
#include "access/rows/Workbench.h"

/// The statements that write and read generated rows.
namespace countersign::access::rows {

/// Inserts those that the server accepts. Returns its reason if it refused any.
std::optional<std::string> insertRows(Workbench& bench, const Table& table, const std::vector<RowValues>& rows);
bool canInsert(Workbench& bench, const Table& table, const RowValues& row);

/// Brings `table.rows` up to date.
void readRows(Workbench& bench, Table& table);

/// Points the rows at parents, for a key that was postponed.
void linkRows(Workbench& bench, Table& table, const ForeignKey& key, const Table& parent);
/// Deletes the rows that break the key. Returns whether there were any.
bool deleteOrphans(Workbench& bench, Table& table, const ForeignKey& key, const Table& parent);

/// So that a row with default keys conflicts with none of the generated ones.
void advanceSequences(Workbench& bench, const Table& table);

} // namespace countersign::access::rows
