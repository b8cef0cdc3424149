#pragma once

#include "model/Evidence.h"
#include "postgres/Backend.h"

namespace countersign::impact {

/// Gives the discards their bytes, and the work its rows, bytes, disk and duration, from the real tables. It waits
/// for no lock. Throws QueryError.
void addSizes(model::Impact& impact, postgres::Backend& target);

} // namespace countersign::impact
