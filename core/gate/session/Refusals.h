#pragma once

#include "session/Batch.h"
#include "session/Host.h"

#include <span>

namespace countersign::session {

/// Whether the error says that the gate does not allow something, cannot check it, or has a limit on it. A mistake that
/// the server would report too is no refusal, and the refusals of a freeze or a mode are recorded where they are made.
bool isOwnRefusal(const wire::Diagnostic& error);

/// The steps need not have been planned, nor even parsed.
void recordRefusedSteps(Host& host, const Batch& batch, std::span<const Step> steps, const wire::Diagnostic& error);

} // namespace countersign::session
