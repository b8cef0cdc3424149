#pragma once

#include "model/Evidence.h"
#include "postgres/Backend.h"

namespace countersign::impact {

/// A caution for each long transaction on the target that holds a lock in the way of one of these. Throws QueryError.
std::vector<model::Caution> findWaits(const std::vector<model::Lock>& locks, postgres::Backend& target);

} // namespace countersign::impact
