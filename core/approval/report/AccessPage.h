#pragma once

#include "model/Request.h"
#include "report/Page.h"

namespace countersign::report {

/// The verdict, and all that it rests on.
void drawAccess(Page& page, const model::Access& access);

/// The verdict and the worst finding.
void drawVerdict(Page& page, const model::Access& access);

void drawClaims(Page& page, const model::Claims& claims);

} // namespace countersign::report
