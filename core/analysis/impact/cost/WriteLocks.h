#pragma once

#include "impact/cost/Line.h"
#include "impact/cost/Locks.h"

namespace countersign::impact {

/// The locks that a write takes, by the target's catalog: on what it writes, on what it reads, and on the tables that
/// its foreign keys change or check. `rows` tells which keys are reached. Throws QueryError.
Locks locksOfWrite(const Line& line, const std::vector<model::RowChange>& rows, postgres::Backend& target,
                   Relations& relations);

} // namespace countersign::impact
