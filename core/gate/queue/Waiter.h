#pragma once

#include "signing/VerifiedReceipt.h"

namespace countersign::queue {

struct Refusal {
    enum class Kind { Rejected, Expired, Withdrawn, TooMany, Unrecorded };

    Kind kind = Kind::Rejected;
    /// For a rejection, the approver's reason.
    std::string detail;
};

/// The client that waits for a request. At most one of the two is called, once: never from inside a call to the
/// queue, and never after Queue::leave() or Queue::withdraw() has returned.
struct Waiter {
    /// The receipt and the start of the run are on disk. The client owes a call of Queue::finish().
    std::function<void(signing::VerifiedReceipt)> approved;
    std::function<void(Refusal)> refused;
};

} // namespace countersign::queue
