#include "model/Names.h"
#include "queue/Queue.h"
#include "queue/Ticket.h"
#include "signing/SshSignature.h"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace countersign::queue {

namespace {

using signing::RefusalCause;

/// The signature's armour can be written in many ways, so a receipt is known by its decision and its signer.
bool hasReceipt(const model::RequestRecord& record, const model::Receipt& receipt)
{
    return std::ranges::any_of(record.receipts, [&](const model::AcceptedReceipt& accepted) {
        const auto signer = accepted.receipt.decision == receipt.decision
                                ? signing::signerOf(receipt.signature, receipt.decision)
                                : std::nullopt;
        return signer && signer->toOpenSsh() == accepted.publicKey;
    });
}

signing::Refusal replayed()
{
    return {RefusalCause::Replayed, "This receipt was accepted before, and a receipt works only once."};
}

signing::Refusal notPending(const model::RequestRecord& record, const model::Receipt& receipt)
{
    const auto state = record.summary.state;
    if (hasReceipt(record, receipt)) {
        return replayed();
    }
    if (state == model::RequestState::Reviewing) {
        return {RefusalCause::NotPending, "The request is still being reviewed."};
    }
    if (state == model::RequestState::Pending) {
        return {RefusalCause::NotPending, "The request has just been decided, or has just ended."};
    }
    return {RefusalCause::NotPending, fmt::format("The request is no longer pending: its state is {}.", nameOf(state))};
}

bool hasApproved(const Ticket& ticket, const signing::VerifiedReceipt& receipt)
{
    return std::ranges::any_of(ticket.approvals, [&](const signing::VerifiedReceipt& earlier) {
        return earlier.approver() == receipt.approver() || earlier.publicKey() == receipt.publicKey();
    });
}

} // namespace

void Queue::decide(const model::RequestId& id, const model::Receipt& receipt, std::function<void(DecisionResult)> done)
{
    const auto ticket = find(id);
    if (ticket) {
        expireIfDue(ticket);
    }
    const auto verification = judge(id, receipt);
    if (const auto* verified = std::get_if<signing::VerifiedReceipt>(&verification)) {
        accept(ticket, *verified, std::move(done));
        return;
    }
    const auto& refusal = std::get<signing::Refusal>(verification);
    spdlog::warn("refused a decision: {}", nameOf(refusal.cause));
    m_recorder.append(ledger::DecisionRefused{id, receipt, std::string(nameOf(refusal.cause)), refusal.message},
                      [refusal, done = std::move(done)](const ledger::Failure&) { done(refusal); });
}

signing::Verification Queue::judge(const model::RequestId& id, const model::Receipt& receipt) const
{
    const auto ticket = find(id);
    if (!ticket) {
        const auto ended = std::ranges::find_if(m_ended, [&](const auto& past) { return past.summary.id == id; });
        return ended != m_ended.end()
                   ? notPending(*ended, receipt)
                   : signing::Refusal{RefusalCause::UnknownRequest, "No request with that id is waiting at this gate."};
    }
    if (ticket->phase != Ticket::Phase::Pending) {
        return notPending(ticket->record, receipt);
    }
    if (hasReceipt(ticket->record, receipt)) {
        return replayed();
    }
    const auto lifetime = std::chrono::ceil<std::chrono::seconds>(m_config.receiptLifetime);
    auto verification =
        signing::verifyReceipt(receipt, {ticket->document.value(), m_gate, m_approvers, m_clock(), lifetime});
    const auto* verified = std::get_if<signing::VerifiedReceipt>(&verification);
    if (verified && verified->approves() && hasApproved(*ticket, *verified)) {
        return signing::Refusal{
            RefusalCause::Replayed,
            fmt::format("{} has already approved this request; it needs another approver.", verified->approver())};
    }
    return verification;
}

void Queue::accept(const TicketPtr& ticket, const signing::VerifiedReceipt& receipt,
                   std::function<void(DecisionResult)> done)
{
    auto answer = [ticket, approver = receipt.approver(), done = std::move(done)](const ledger::Failure& failure) {
        if (failure) {
            done(
                signing::Refusal{RefusalCause::NotRecorded, "The gate cannot record it, so nothing runs: " + *failure});
        } else {
            done(Acceptance{approver, ticket->record.summary});
        }
    };
    if (!receipt.approves()) {
        reject(ticket, receipt, std::move(answer));
        return;
    }

    ledger::DecisionAccepted event{ticket->request->id, receipt.accepted(), model::RequestState::Pending};
    ticket->approvals.push_back(receipt);
    const bool isLast = ticket->approvals.size() >= ticket->approvalsNeeded;
    if (isLast) {
        ticket->phase = Ticket::Phase::Approving;
        event.state = model::RequestState::Approved;
    }
    commit(ticket, event, [this, ticket, isLast, answer](const ledger::Failure& failure) {
        if (isLast && ticket->phase == Ticket::Phase::Approving) {
            ticket->phase = Ticket::Phase::Approved;
            startIfAwaited(ticket);
        }
        answer(failure);
    });
}

} // namespace countersign::queue
