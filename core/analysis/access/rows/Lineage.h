#pragma once

#include "access/rows/Table.h"

namespace countersign::access::rows {

/// People must share a group for a policy on colleagues to show, so they are put in the first few.
inline constexpr std::size_t mostGroupsOfPeople = 3;

struct Ancestor {
    const Table* table = nullptr;
    /// Into the table's rows.
    std::size_t index = 0;

    [[nodiscard]] const RowValues& row() const { return table->rows[index]; }
};

/// A row, and then those that it refers to, nearest first. At most one of each table.
using Lineage = std::vector<Ancestor>;

Lineage lineageOf(const Schema& schema, Ancestor start);

/// Whether they belong to different tenants, projects or the like. Two rows of one table need not be the same.
bool areStrangers(const Lineage& one, const Lineage& other);

/// Whether it lies in a group that some kind of people could belong to, and none of them does. `child` is the table
/// that would refer to it.
bool isRemote(const Schema& schema, const Lineage& lineage, const Table& child);

} // namespace countersign::access::rows
