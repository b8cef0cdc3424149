#pragma once

#include "signing/VerifiedReceipt.h"

namespace countersign::queue {

struct Refusal {
    enum class Kind { Rejected, Expired, Withdrawn, Frozen, TooMany, Unrecorded };

    Kind kind = Kind::Rejected;
    /// For a rejection, the approver's reason.
    std::string detail;
    /// For a rejection, those of the review.
    std::vector<model::Finding> findings;
};

/// The client that waits for a request. At most one of the first two is called, once: never from inside a call to the
/// queue, and never after Queue::leave() or Queue::withdraw() has returned.
struct Waiter {
    /// The receipt and the start of the run are on disk. The client owes a call of Queue::finish().
    std::function<void(signing::VerifiedReceipt)> approved;
    std::function<void(Refusal)> refused;
    /// Called from inside Queue::supersede(). The client now waits for that request, and owes it a review.
    std::function<void(const model::RequestId& successor)> superseded;
};

/// Starts the review of a request that no client is waiting for.
using Reviewer = std::function<void(const model::RequestId&)>;

/// Sends for the client that is to run an unattended request, once that is approved. It must not change the queue at
/// once, and owes a call of Queue::attend() or Queue::finish().
using Dispatcher = std::function<void(const model::RequestId&)>;

} // namespace countersign::queue
