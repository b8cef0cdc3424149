#pragma once

#include "agent/GateConnection.h"
#include "model/AgentAnswers.h"

#include <chrono>

// Besides what the connection throws, all of these throw model::FormatError.
namespace countersign::agent {

/// Returns at once. Approving the request runs it, whether or not anyone still waits.
model::RequestStatus submit(GateConnection& gate, const std::string& sql);

/// Of that request, or of the one that has taken its place.
model::RequestStatus statusOf(GateConnection& gate, const model::RequestId& id);

/// Withdraws that request, or the one that has taken its place, unless it has begun to run. The status tells which.
model::RequestStatus withdraw(GateConnection& gate, const model::RequestId& id);

/// Lets some time pass, and says whether to go on waiting.
using Patience = std::function<bool(const model::RequestStatus&)>;

/// Asks again until the request has ended, or patience has.
model::RequestStatus follow(GateConnection& gate, model::RequestStatus status, const Patience& patience);

/// How long to leave between two looks at something that a person decides.
inline constexpr std::chrono::milliseconds lookInterval{300};

} // namespace countersign::agent
