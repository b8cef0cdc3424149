#pragma once

#include "model/RequestRecord.h"

/// A superseded request names its successor in its outcome, which is all that the ledger keeps of the link.
namespace countersign::queue {

std::string whySuperseded(const model::RequestId& successor);
std::optional<model::RequestId> successorIn(const model::Outcome& outcome);

} // namespace countersign::queue
