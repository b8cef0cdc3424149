#pragma once

#include "impact/cost/Rehearsal.h"
#include "twin/Clone.h"

namespace countersign::impact {

/// Takes a fresh clone through a rehearsal's steps under the session's `settings`, and commits. Whatever the request
/// leaves behind in the session is then discarded, so that it cannot sway what is asked of the clone next.
/// Throws nothing: it gives a sentence if it cannot.
std::optional<std::string> replay(twin::Clone& clone, const std::vector<RehearsedStep>& steps,
                                  const std::vector<Line>& lines, const model::Request& request,
                                  const std::map<std::string, std::string>& settings);

} // namespace countersign::impact
