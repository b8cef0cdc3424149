#pragma once

#include "control/Messages.h"
#include "queue/Queue.h"

namespace countersign::server {

/// Whether the act freezes or lifts a freeze, as those that the next two take must.
bool isAboutFreezing(const signing::VerifiedAct& act);

std::optional<signing::Refusal> objectionToFreezing(const queue::Queue& queue, const signing::VerifiedAct& act);

/// For an act that is on disk. It is too late to object by then, since the next start would replay it.
control::Performed carryOutFreezing(queue::Queue& queue, const signing::VerifiedAct& act);

control::FreezeList freezeListOf(const queue::Queue& queue);

} // namespace countersign::server
