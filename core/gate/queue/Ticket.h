#pragma once

#include "ledger/Event.h"
#include "os/Executor.h"
#include "queue/Waiter.h"

namespace countersign::queue {

/// A request while it is in the queue.
struct Ticket {
    /// What the queue has settled, which runs ahead of what the ledger has on disk.
    enum class Phase { Reviewing, FixingBytes, Pending, Approving, Approved, Starting, Running, Closing };
    /// The fate of its first entry in the ledger.
    enum class Opening { UnderWay, Recorded, Lost };

    Phase phase = Phase::Reviewing;
    /// Without its evidence, which is in the document.
    std::shared_ptr<const model::Request> request;
    /// Absent until the end of its review is on disk.
    std::optional<signing::RequestDocument> document;
    /// What is on disk, and so what others are shown, less the document.
    model::RequestRecord record;
    std::optional<Waiter> waiter;
    /// When the waiter gives up.
    os::Time awaitedUntil{};
    Reviewer reviewer;
    /// Only for an unattended request, and only until it has been called.
    Dispatcher dispatcher;
    /// What its client is told of a rejection.
    std::vector<model::Finding> findings;
    unsigned approvalsNeeded = 1;
    /// The approvals that still count, each from another approver.
    std::vector<signing::VerifiedReceipt> approvals;
    Opening opening = Opening::UnderWay;
    /// What waits, in order, until the ledger has taken or refused the opening.
    std::vector<os::Job> afterOpening;

    [[nodiscard]] bool hasStarted() const { return phase >= Phase::Starting; }
    /// Whether the draft is the same agent's identical resend of this request.
    [[nodiscard]] bool asksTheSameAs(const model::Request& draft) const;
    /// Whether it is that, and sent the same way: an approval never runs more, or less, than its request says.
    [[nodiscard]] bool isJoinableBy(const model::Request& draft) const;

    /// Brings up to date what the summary says and the ledger does not hold: who waits, for how many approvers, and
    /// whose approvals still count.
    void refreshSummary();

    /// Forgets the approvals that have expired or whose key is no longer enrolled. Returns why there are then too few.
    std::optional<std::string> dropLapsedApprovals(const signing::Approvers& enrolled, os::Time now);
    /// The approval with the lowest row cap.
    [[nodiscard]] signing::VerifiedReceipt strictestApproval() const;
};

ledger::RequestOpened openingOf(const model::Request& request);

} // namespace countersign::queue
