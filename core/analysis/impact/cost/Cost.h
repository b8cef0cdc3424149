#pragma once

#include "impact/cost/Rehearsal.h"

namespace countersign::impact {

/// Completes an impact whose rows have been assessed: with what the rehearsal found, if the request needed one, and
/// with locks, sizes and cautions from the target. The backend must be as Prober needs it. Only ConnectionError is
/// thrown.
void addCost(model::Impact& impact, const std::vector<Line>& lines, const model::Request& request,
             std::optional<Rehearsal> rehearsal, postgres::Backend& target, const classify::Context& context,
             const std::stop_token& stop);

} // namespace countersign::impact
