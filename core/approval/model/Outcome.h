#pragma once

#include "model/Request.h"

namespace countersign::model {

enum class RequestState {
    Reviewing,
    Pending,
    Approved,
    Running,
    Succeeded,
    Failed,
    InDoubt,
    Rejected,
    Expired,
    Withdrawn
};

constexpr bool isUndecided(RequestState state)
{
    return state <= RequestState::Pending;
}

constexpr bool isFinal(RequestState state)
{
    return state >= RequestState::Succeeded;
}

/// How a request ended.
struct Outcome {
    RequestState state = RequestState::Failed;
    /// The operator's reason, the server's error, or the gate's explanation.
    std::string detail;
    /// The rows that really changed, where it ran.
    std::vector<RowChange> rows;
    /// The request in whose favour it was withdrawn.
    std::optional<RequestId> supersededBy = std::nullopt;

    bool operator==(const Outcome&) const = default;
};

} // namespace countersign::model
