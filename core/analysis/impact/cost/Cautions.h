#pragma once

#include "impact/cost/Line.h"
#include "model/Request.h"

namespace countersign::impact {

/// What the statements' text shows to reach beyond the database, or to outlast a rollback. Looks into DO blocks.
std::vector<model::Caution> findHazards(const std::vector<Line>& lines, const model::Request& request);

/// The gentler ways to make the same changes to tables that exist. `impact` must have its locks and its work.
/// Throws QueryError.
std::vector<model::Caution> findSaferForms(const std::vector<Line>& lines, const model::Request& request,
                                           const model::Impact& impact, Relations& relations);

} // namespace countersign::impact
