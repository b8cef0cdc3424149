#pragma once

#include "model/Request.h"
#include "session/Redaction.h"
#include "session/Step.h"

#include <span>

namespace countersign::session {

/// What the comments `/* countersign:reason … */` and `/* countersign:rules … */` say, in the texts that these steps
/// run. A long reason is cut short. Rules would then mean something else, so too many throw errors::Abort.
model::Claims claimsOf(std::span<const Step> steps, const Redactor& redact);

/// Whether those texts have the comment `/* countersign:hold */`, which asks a person in place of a standing rule.
bool asksToBeHeld(std::span<const Step> steps);

} // namespace countersign::session
