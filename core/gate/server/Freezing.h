#pragma once

#include "control/Messages.h"
#include "queue/Queue.h"

namespace countersign::server {

std::optional<signing::Refusal> objectionToFreezing(const queue::Queue& queue, const model::Freeze& deed);
std::optional<signing::Refusal> objectionToLifting(const queue::Queue& queue, const model::Unfreeze& deed);

/// Both take an act that is on disk, and say what came of it. It is too late to object by then, since the next start
/// would replay it.
std::string carryOutFreezing(queue::Queue& queue, const signing::VerifiedAct& act, const model::Freeze& deed);
std::string carryOutLifting(queue::Queue& queue, const signing::VerifiedAct& act, const model::Unfreeze& deed);

control::FreezeList freezeListOf(const queue::Queue& queue);

} // namespace countersign::server
