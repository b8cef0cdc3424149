#pragma once

#include "postgres/Backend.h"

#include <map>

namespace countersign::impact {

/// What one backend has done to a table. Only the difference between two readings in one transaction means anything.
struct TableCounters {
    /// Without its schema.
    std::string name;
    /// Changes with TRUNCATE and with a rewrite. 0 for a temporary table.
    postgres::Oid storage = 0;
    std::int64_t inserted = 0;
    std::int64_t updated = 0;
    std::int64_t deleted = 0;
    /// Its size, where this transaction may have made its storage: the server truncates such a table in place.
    std::int64_t bytes = 0;
};

struct Counters {
    /// False where track_counts is off.
    bool areKept = true;
    std::map<postgres::Oid, TableCounters> tables;
    /// The foreign tables that the transaction has locked for writing, whose rows no counter sees.
    std::vector<std::string> foreignTables;
};

enum class CounterScope { ChangedTables, AllTables };

/// Takes one query and no savepoint, since it runs around every statement: QueryError fails the transaction.
Counters readCounters(postgres::Backend& backend, CounterScope scope);

/// The tables that this backend has dropped, emptied or rewritten between two readings of all tables.
std::vector<postgres::Oid> findReplacedTables(postgres::Backend& backend, const Counters& before,
                                              const Counters& after);

/// For each table, its qualified name and then those of its ancestors, nearest first.
std::map<postgres::Oid, std::vector<std::string>> readLineages(postgres::Backend& backend,
                                                               const std::vector<postgres::Oid>& tables);

} // namespace countersign::impact
