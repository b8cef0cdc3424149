#pragma once

#include "mcp/Execution.h"
#include "mcp/JsonRpc.h"
#include "model/AgentAnswers.h"

// What the gate and the database said, in the form that the model reads.
namespace countersign::mcp {

/// Leaves out the sampled rows, which are for the operator.
Json reviewJson(const model::Request& request);

/// Its state, what to do about that, its outcome and its review.
Json statusJson(const model::RequestStatus& status);

/// One line for a progress notification.
std::string progressText(const model::RequestStatus& status);

Json questionJson(const model::Question& question);

Json executedJson(const Executed& executed);

Json errorJson(const std::exception& error);

} // namespace countersign::mcp
