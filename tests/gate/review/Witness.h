#pragma once

#include "gate/review/Statements.h"
#include "support/Postgres.h"

#include <map>
#include <set>

namespace countersign::test {

/// Numbers of rows under keys such as "public.teams delete". Partitions count under their parent, and none is 0.
using RowTally = std::map<std::string, std::int64_t>;

/// What a statement really did, to the relations that were there before it and under the names they then had.
struct Happening {
    RowTally rows;
    /// The strongest mode on each.
    std::map<std::string, std::string> locks;
    /// The relations that are tables, views or materialized views.
    std::set<std::string> tables;
    /// Those of them that are partitions.
    std::set<std::string> partitions;
    /// The tables and materialized views that have other storage now, and still have rows.
    std::set<std::string> rewrites;
};

/// Runs the statement and commits it. Rows are measured with triggers and by comparing contents, which shares nothing
/// with the review's probes or the gate's counters.
Happening witness(const Database& database, const ReviewedStatement& statement);

} // namespace countersign::test
