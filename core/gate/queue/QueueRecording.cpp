#include "ledger/Configuration.h"
#include "ledger/Replay.h"
#include "model/Names.h"
#include "queue/Queue.h"
#include "queue/Ticket.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

namespace countersign::queue {

namespace {

constexpr std::size_t endedRequestsKept = 1024;

/// The cause names the gate's own files, so it goes to the log and not to an agent.
model::Outcome unrecordedOutcome()
{
    return {model::RequestState::Failed, "The gate could not write its ledger. Nothing ran."};
}

ledger::ConfigurationLoaded describe(const config::Config& config, const signing::Approvers& approvers)
{
    ledger::ConfigurationLoaded event;
    for (const auto& approver : approvers) {
        event.approvers.push_back({approver.name, approver.key.toOpenSsh()});
    }
    for (const auto& [name, target] : config.targets) {
        event.targets.push_back({name, target.mode, target.approvals});
        for (const auto& [agentName, agent] : config.agents) {
            if (std::ranges::count(agent.targets, name) > 0) {
                event.targets.back().agents.push_back(agentName);
            }
        }
    }
    return event;
}

} // namespace

void Queue::recordOpening(const TicketPtr& ticket, const ledger::RequestOpened& opening)
{
    m_recorder.append(opening, [this, ticket](const ledger::Failure& failure) {
        ticket->opening = failure ? Ticket::Opening::Lost : Ticket::Opening::Recorded;
        if (failure) {
            close(ticket, unrecordedOutcome(), Refusal::Kind::Unrecorded);
        } else {
            announce(*ticket);
        }
        for (const auto& job : std::exchange(ticket->afterOpening, {})) {
            job();
        }
    });
}

void Queue::whenOpened(const model::RequestId& id, std::function<void(bool)> done)
{
    const auto ticket = find(id);
    os::Job tell = [ticket, answer = std::move(done)] {
        answer(ticket && ticket->opening == Ticket::Opening::Recorded);
    };
    if (ticket && ticket->opening == Ticket::Opening::UnderWay) {
        ticket->afterOpening.push_back(std::move(tell));
    } else {
        m_recorder.post(std::move(tell));
    }
}

void Queue::append(const TicketPtr& ticket, ledger::Event event, ledger::Ledger::Callback continuation)
{
    switch (ticket->opening) {
    case Ticket::Opening::UnderWay:
        ticket->afterOpening.emplace_back(
            std::bind_front(&Queue::append, this, ticket, std::move(event), std::move(continuation)));
        break;
    case Ticket::Opening::Recorded:
        m_recorder.append(std::move(event), std::move(continuation));
        break;
    case Ticket::Opening::Lost:
        m_recorder.post([next = std::move(continuation)] { next("the request's opening is not in the ledger"); });
        break;
    }
}

void Queue::commit(const TicketPtr& ticket, ledger::Event event, ledger::Ledger::Callback next)
{
    auto continuation = [this, ticket, event, next = std::move(next)](const ledger::Failure& failure) mutable {
        show(ticket, std::move(event), failure);
        if (next) {
            next(failure);
        }
    };
    append(ticket, std::move(event), std::move(continuation));
}

void Queue::show(const TicketPtr& ticket, ledger::Event event, const ledger::Failure& failure)
{
    if (failure) {
        close(ticket, unrecordedOutcome(), Refusal::Kind::Unrecorded);
    } else {
        ledger::advance(ticket->record, std::move(event));
        announce(*ticket);
    }
}

void Queue::reject(const TicketPtr& ticket, const signing::VerifiedReceipt& receipt, ledger::Ledger::Callback answer)
{
    constexpr auto rejected = model::RequestState::Rejected;
    ticket->phase = Ticket::Phase::Closing;
    // The outcome follows the receipt, so that the ledger never has a rejection that no one signed.
    commit(
        ticket, ledger::DecisionAccepted{ticket->request->id, receipt.accepted(), rejected},
        [this, ticket, reason = receipt.decision().reason, done = std::move(answer)](const ledger::Failure& failure) {
            conclude(ticket, failure ? unrecordedOutcome() : model::Outcome{rejected, reason},
                     failure ? Refusal::Kind::Unrecorded : Refusal::Kind::Rejected, std::bind_front(done, failure));
        });
}

void Queue::close(const TicketPtr& ticket, model::Outcome outcome, Refusal::Kind refusal, os::Job closed)
{
    if (std::exchange(ticket->phase, Ticket::Phase::Closing) != Ticket::Phase::Closing) {
        conclude(ticket, outcome, refusal, std::move(closed));
    }
}

void Queue::conclude(const TicketPtr& ticket, const model::Outcome& outcome, Refusal::Kind refusal, os::Job closed)
{
    recordOutcome(ticket, outcome, [ticket, refusal, detail = outcome.detail, closed = std::move(closed)] {
        if (const auto waiter = std::exchange(ticket->waiter, std::nullopt)) {
            waiter->refused({refusal, detail, std::move(ticket->findings)});
        }
        if (closed) {
            closed();
        }
    });
}

void Queue::recordOutcome(const TicketPtr& ticket, const model::Outcome& outcome, os::Job attempted)
{
    const ledger::RequestClosed event{ticket->request->id, outcome};
    append(ticket, event, [this, ticket, event, attempted = std::move(attempted)](const ledger::Failure& failure) {
        const bool isOwed = failure && ticket->opening == Ticket::Opening::Recorded;
        if (isOwed) {
            m_retries.emplace_back([this, ticket, event] { recordOutcome(ticket, event.outcome, {}); });
        }
        if (!ticket->record.outcome) {
            ledger::advance(ticket->record, event);
            announce(*ticket);
        }
        if (!isOwed) {
            std::erase(m_tickets, ticket);
            m_ended.push_front({.summary = ticket->record.summary, .receipts = ticket->record.receipts});
            m_ended.resize(std::min(m_ended.size(), endedRequestsKept));
        }
        if (attempted) {
            attempted();
        }
    });
}

void Queue::recordConfiguration()
{
    auto event = describe(m_config, m_approvers);
    event.settings = m_settings;
    if (m_lastConfiguration) {
        event.changes = ledger::changesBetween(*m_lastConfiguration, event);
    }
    m_lastConfiguration = event;
    m_recorder.append(std::move(event));
}

void Queue::announce(Ticket& ticket)
{
    ticket.refreshSummary();
    const auto& summary = ticket.record.summary;
    spdlog::info("request {} of {} on {}: {}{}", summary.id, summary.agent, summary.target, nameOf(summary.state),
                 summary.isAwaited || ticket.record.outcome ? "" : ", with no client waiting");
    m_listeners.tell(summary);
}

} // namespace countersign::queue
