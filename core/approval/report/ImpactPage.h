#pragma once

#include "model/Request.h"
#include "report/Page.h"

namespace countersign::report {

/// Rows, samples, objects, schema, cost and notes.
void drawImpact(Page& page, const model::Request& request);

} // namespace countersign::report
