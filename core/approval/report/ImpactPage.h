#pragma once

#include "report/Page.h"

namespace countersign::report {

/// Rows, samples, objects, schema, cost and notes.
void drawImpact(Page& page, const model::Impact& impact);

} // namespace countersign::report
