#include "queue/Queue.h"

#include "config/Lookups.h"
#include "ledger/Reader.h"
#include "ledger/Replay.h"
#include "model/Encoding.h"
#include "queue/Recovery.h"
#include "queue/Ticket.h"
#include "signing/Digest.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace countersign::queue {

using Phase = Ticket::Phase;
using State = model::RequestState;

Queue::Queue(ledger::Ledger& ledger, std::string gate, os::Executor executor, os::Clock clock)
    : m_gate(std::move(gate))
    , m_clock(std::move(clock))
    , m_lastConfiguration(ledger::Reader(ledger.path()).lastConfiguration())
    , m_freezes(ledger.path())
    , m_recorder(ledger, std::move(executor))
{
    closeLeftovers(ledger);
}

void Queue::configure(const config::Config& config, signing::Approvers approvers, std::vector<ledger::Setting> settings)
{
    m_config = config;
    m_settings = std::move(settings);
    enrol(std::move(approvers));
}

void Queue::enrol(signing::Approvers approvers)
{
    m_approvers = std::move(approvers);
    recordConfiguration();
    m_freezeListeners.tell();
    for (const auto& ticket : m_tickets) {
        if (ticket->phase >= Phase::Running) {
            continue;
        }
        if (const auto why = whyNotAllowed(*ticket->request)) {
            close(ticket, {State::Withdrawn, *why}, Refusal::Kind::Withdrawn);
            continue;
        }
        const auto& target = m_config.targets.at(ticket->request->target.name);
        if (target.approvals > ticket->approvalsNeeded) {
            ticket->approvalsNeeded = target.approvals;
            announce(*ticket);
        }
        expireIfDue(ticket);
    }
}

std::variant<Admission, Refusal> Queue::open(model::Request draft, Waiter waiter, Reviewer reviewer)
{
    const auto place = placeFor(draft);
    if (const auto* refusal = std::get_if<Refusal>(&place)) {
        return *refusal;
    }
    if (const auto& earlier = std::get<TicketPtr>(place)) {
        return join(earlier, std::move(waiter));
    }
    return create(std::move(draft), std::move(waiter), std::move(reviewer));
}

std::variant<Queue::TicketPtr, Refusal> Queue::placeFor(const model::Request& draft)
{
    if (const auto why = whyNotAllowed(draft)) {
        return Refusal{Refusal::Kind::Withdrawn, *why};
    }
    if (const auto why = m_freezes.whyFrozen(draft.agent.name)) {
        return Refusal{Refusal::Kind::Frozen, *why};
    }
    std::size_t held = 0;
    TicketPtr earlier;
    for (const auto& ticket : m_tickets) {
        expireIfDue(ticket);
        if (!ticket->hasStarted() && ticket->request->agent.name == draft.agent.name) {
            ++held;
        }
        if (ticket->isJoinableBy(draft) && (!earlier || ticket->phase > earlier->phase)) {
            earlier = ticket;
        }
    }
    if (!earlier && held >= m_config.limits.pendingRequests) {
        return Refusal{
            Refusal::Kind::TooMany,
            fmt::format("Agent {} already has {} waiting, which is the limit on requests (pending_requests).",
                        draft.agent.name, held)};
    }
    return earlier;
}

std::shared_ptr<const model::Request> Queue::unreviewed(const model::RequestId& id) const
{
    const auto ticket = find(id);
    return ticket && ticket->phase == Phase::Reviewing ? ticket->request : nullptr;
}

bool Queue::completeReview(const signing::RequestDocument& document)
{
    const auto& id = document.request().id;
    const auto& access = document.request().evidence.access;
    const auto ticket = find(id);
    if (!ticket || ticket->phase != Phase::Reviewing) {
        return false;
    }
    ticket->findings = access.findings;
    ticket->phase = Phase::FixingBytes;
    // Only the ledger gets a copy of the bytes.
    append(ticket, ledger::RequestReviewed{id, access.verdict, document.bytes()},
           [this, ticket, document, verdict = access.verdict](const ledger::Failure& failure) {
               if (!failure) {
                   ticket->document = document;
               }
               show(ticket, ledger::RequestReviewed{ticket->request->id, verdict}, failure);
               if (ticket->phase == Phase::FixingBytes) {
                   ticket->phase = Phase::Pending;
               }
           });
    return true;
}

std::optional<model::RequestId> Queue::supersede(const model::RequestId& id)
{
    const auto earlier = find(id);
    if (!earlier || earlier->phase != Phase::Pending) {
        return std::nullopt;
    }
    auto draft = *earlier->request;
    draft.supersedes = id;
    const auto waiter = std::exchange(earlier->waiter, std::nullopt);
    auto successor = create(std::move(draft), waiter, earlier->reviewer).id;
    find(successor)->dispatcher = std::exchange(earlier->dispatcher, {});
    const auto why = fmt::format("The access rules changed, so it is superseded by request {}.", successor);
    close(earlier, {.state = State::Withdrawn, .detail = why, .supersededBy = successor}, Refusal::Kind::Withdrawn);
    if (waiter) {
        waiter->superseded(successor);
    } else if (earlier->reviewer) {
        earlier->reviewer(successor);
    }
    return successor;
}

void Queue::leave(const model::RequestId& id)
{
    const auto ticket = find(id);
    if (!ticket || !ticket->waiter) {
        return;
    }
    if (ticket->phase == Phase::Starting) {
        withdraw(id, "Its client left just as it was approved. Nothing ran.");
    } else if (ticket->request->transaction) {
        withdraw(id, "Its client stopped waiting, which ended its transaction.");
    } else {
        ticket->waiter.reset();
        announce(*ticket);
    }
}

void Queue::withdraw(const model::RequestId& id, std::string reason)
{
    if (const auto ticket = find(id); ticket && ticket->phase != Phase::Running) {
        ticket->waiter.reset();
        close(ticket, {State::Withdrawn, std::move(reason)}, Refusal::Kind::Withdrawn);
    }
}

void Queue::recall(const model::RequestId& id, std::string reason, os::Job done)
{
    if (const auto ticket = find(id); ticket && ticket->phase != Phase::Running && ticket->phase != Phase::Closing) {
        close(ticket, {State::Withdrawn, std::move(reason)}, Refusal::Kind::Withdrawn, std::move(done));
    } else {
        m_recorder.post(std::move(done));
    }
}

void Queue::finish(const model::RequestId& id, model::Outcome outcome, std::function<void()> recorded)
{
    const auto ticket = find(id);
    if (ticket) {
        ticket->waiter.reset();
    }
    if (ticket && ticket->phase != Phase::Closing) {
        close(ticket, std::move(outcome), Refusal::Kind::Withdrawn, std::move(recorded));
    } else if (recorded) {
        m_recorder.post(std::move(recorded));
    }
}

void Queue::tick()
{
    for (const auto& retry : std::exchange(m_retries, {})) {
        retry();
    }
    for (const auto& ticket : m_tickets) {
        expireIfDue(ticket);
    }
}

std::vector<model::RequestSummary> Queue::summaries() const
{
    std::vector<model::RequestSummary> summaries;
    summaries.reserve(m_tickets.size());
    for (const auto& ticket : m_tickets) {
        summaries.push_back(ticket->record.summary);
    }
    std::ranges::reverse(summaries);
    return summaries;
}

std::optional<LiveRecord> Queue::record(const model::RequestId& id) const
{
    const auto ticket = find(id);
    if (!ticket) {
        return std::nullopt;
    }
    return LiveRecord{ticket->record.summary, ticket->document, ticket->record.receipts, ticket->record.outcome};
}

std::shared_ptr<void> Queue::listen(Listener listener)
{
    return m_listeners.add(std::move(listener));
}

Queue::TicketPtr Queue::find(const model::RequestId& id) const
{
    const auto found = std::ranges::find_if(m_tickets, [&](const auto& ticket) { return ticket->request->id == id; });
    return found == m_tickets.end() ? nullptr : *found;
}

std::optional<std::string> Queue::whyNotAllowed(const model::Request& request) const
{
    if (!config::mayReach(m_config, request.agent.name, request.target.name)) {
        return fmt::format("Agent {} may no longer reach target {}.", request.agent.name, request.target.name);
    }
    if (m_config.targets.at(request.target.name).mode == model::Mode::ReadOnly) {
        return fmt::format("Target {} is now read-only.", request.target.name);
    }
    return std::nullopt;
}

os::Time Queue::endOfHold() const
{
    return m_clock() + std::chrono::ceil<std::chrono::seconds>(m_config.holdTimeout);
}

Admission Queue::create(model::Request draft, std::optional<Waiter> waiter, Reviewer reviewer)
{
    draft.id = signing::randomRequestId();
    draft.gate = m_gate;
    draft.created = m_clock();
    draft.expires = draft.created + std::chrono::ceil<std::chrono::seconds>(m_config.requestLifetime);

    const auto ticket = std::make_shared<Ticket>();
    ticket->approvalsNeeded = m_config.targets.at(draft.target.name).approvals;
    ticket->request = std::make_shared<const model::Request>(std::move(draft));
    ticket->waiter = std::move(waiter);
    const auto superseded = find(ticket->request->supersedes);
    ticket->awaitedUntil = superseded ? superseded->awaitedUntil : endOfHold();
    ticket->reviewer = std::move(reviewer);
    if (ticket->request->toolRun) {
        ticket->awaitedUntil = ticket->request->expires;
    }
    const auto opening = openingOf(*ticket->request);
    ledger::advance(ticket->record, opening);
    ticket->refreshSummary();
    m_tickets.push_back(ticket);
    recordOpening(ticket, opening);
    return {ticket->request->id, true};
}

Admission Queue::join(const TicketPtr& ticket, Waiter waiter)
{
    ticket->waiter = std::move(waiter);
    ticket->awaitedUntil = endOfHold();
    announce(*ticket);
    startIfAwaited(ticket);
    // The first client's review may have left with it.
    return {ticket->request->id, ticket->phase == Phase::Reviewing};
}

void Queue::startIfAwaited(const TicketPtr& ticket)
{
    expireIfDue(ticket);
    if (ticket->phase == Phase::Approved && ticket->waiter) {
        ticket->phase = Phase::Starting;
        commit(ticket, ledger::RunStarted{ticket->request->id},
               [this, ticket](const ledger::Failure&) { handOver(ticket); });
    } else if (ticket->phase == Phase::Approved && ticket->dispatcher) {
        std::exchange(ticket->dispatcher, {})(ticket->request->id);
    }
}

void Queue::handOver(const TicketPtr& ticket)
{
    expireIfDue(ticket);
    if (ticket->phase == Phase::Starting) {
        ticket->phase = Phase::Running;
        std::exchange(ticket->waiter, std::nullopt)->approved(ticket->strictestApproval());
    }
}

void Queue::expireIfDue(const TicketPtr& ticket)
{
    const auto now = m_clock();
    if (ticket->phase <= Phase::Pending) {
        if (now >= ticket->request->expires) {
            close(ticket, {State::Expired, "It was not decided within its lifetime."}, Refusal::Kind::Expired);
            return;
        }
        const std::size_t given = ticket->approvals.size();
        ticket->dropLapsedApprovals(m_approvers, now);
        if (ticket->approvals.size() < given) {
            announce(*ticket);
        }
    } else if (ticket->phase < Phase::Running) {
        if (const auto why = ticket->dropLapsedApprovals(m_approvers, now)) {
            close(ticket, {State::Expired, *why + " Nothing ran."}, Refusal::Kind::Expired);
        }
    }
}

signing::RequestDocument documentOf(model::Request unreviewed, model::Evidence evidence)
{
    unreviewed.evidence = std::move(evidence);
    return signing::RequestDocument(model::encode(unreviewed));
}

} // namespace countersign::queue
