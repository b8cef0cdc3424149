#pragma once

#include "impact/Prober.h"
#include "impact/cost/Line.h"

#include <span>

namespace countersign::impact {

/// Whether a column's definition forbids NULL and gives it no value.
bool isRequiredAndUnfilled(sql::Node column);

/// A note for each statement that the target's rows can make fail, which the twin cannot show. Throws QueryError.
std::vector<std::string> noteRowDemands(std::span<const Line> lines, postgres::Backend& target, Relations& relations,
                                        Prober& prober);

} // namespace countersign::impact
