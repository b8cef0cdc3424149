#pragma once

#include "report/Page.h"

namespace countersign::report {

/// A line for each relation and action, with its count and what that rests on.
void drawRowChanges(Page& page, const std::vector<model::RowChange>& rows);

/// Rows, samples, schema, locks and notes.
void drawImpact(Page& page, const model::Impact& impact);

} // namespace countersign::report
