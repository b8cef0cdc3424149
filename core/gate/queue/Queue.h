#pragma once

#include "config/Config.h"
#include "ledger/Ledger.h"
#include "os/Executor.h"
#include "signing/Approvers.h"
#include "signing/VerifiedReceipt.h"

namespace countersign::queue {

struct Refusal {
    enum class Kind { Rejected, Expired, Withdrawn, TooMany, Unrecorded };

    Kind kind = Kind::Rejected;
    /// For a rejection, the approver's reason.
    std::string detail;
};

/// The client that waits for a request. At most one of the two is called, once: never from inside Queue::open(), and
/// never after Queue::leave() or Queue::withdraw() has returned.
struct Waiter {
    /// The receipt and the start of the run are on disk. The client owes a call of Queue::finish().
    std::function<void(signing::VerifiedReceipt)> approved;
    std::function<void(Refusal)> refused;
};

struct Admission {
    model::RequestId id;
    /// False where the draft joined an earlier request, which has its review or is getting it.
    bool needsReview = true;
};

struct DecisionResult {
    /// Why the decision has no effect; absent if it was accepted.
    std::optional<std::string> refusal;
    /// The request as an accepted decision left it.
    model::RequestSummary summary;
};

/// The life of every request that has not ended. It belongs to one thread, the one that the executor stands for.
class Queue {
public:
    using Listener = std::function<void(const model::RequestSummary&)>;

    /// Closes the requests that an earlier gate left open. `gate` is the fingerprint of the gate's key. It admits
    /// nothing until configure() has been called.
    Queue(ledger::Ledger& ledger, std::string gate, os::Executor executor, os::Clock clock = os::now);
    ~Queue();

    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;

    /// Applies and records a configuration, at the start and at each reload.
    void configure(const config::Config& config, signing::Approvers approvers);

    /// Fills in the draft's id, gate and times. An identical resend joins a request that no one is waiting for.
    std::variant<Admission, Refusal> open(model::Request draft, Waiter waiter);
    /// Fixes the request's bytes; it is pending once they are on disk. Owed even if the client has left.
    void completeReview(const model::RequestId& id, model::Evidence evidence);
    /// Its client went away or timed out. The request stays, unless it was made in a transaction.
    void leave(const model::RequestId& id);
    void withdraw(const model::RequestId& id, std::string reason);
    /// Ends a run. `recorded` is called later, whether or not the ledger could take the outcome.
    void finish(const model::RequestId& id, model::Outcome outcome, std::function<void()> recorded = {});

    /// Every attempt is recorded before `done` is called.
    void decide(model::Receipt receipt, std::function<void(DecisionResult)> done);

    /// Expires requests and receipts. To be called a few times a second.
    void tick();

    /// The requests that have not ended, newest first.
    [[nodiscard]] std::vector<model::RequestSummary> summaries() const;
    /// Absent once the request has ended, and the ledger has the whole of it.
    [[nodiscard]] std::optional<model::RequestRecord> record(const model::RequestId& id) const;
    [[nodiscard]] const signing::Approvers& approvers() const;
    [[nodiscard]] const std::string& gate() const;

    /// The listener hears of each change to a request's summary, for as long as the result is kept.
    [[nodiscard]] std::shared_ptr<void> listen(Listener listener);

private:
    class Desk;
    std::shared_ptr<Desk> m_desk;
};

} // namespace countersign::queue
