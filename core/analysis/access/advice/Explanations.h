#pragma once

#include "model/AgentAnswers.h"

namespace countersign::access {

/// A piece of advice, with what its advisor looks for and the remedy.
model::AdvisorLint explain(const model::Finding& advice);

} // namespace countersign::access
