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

void Queue::commit(const TicketPtr& ticket, ledger::Event event, ledger::Ledger::Callback next)
{
    auto continuation = [this, ticket, event, next = std::move(next)](const ledger::Failure& failure) mutable {
        if (failure) {
            // The cause names the gate's own files, so it goes to the log and not to an agent.
            close(ticket, {model::RequestState::Failed, "The gate could not write its ledger. Nothing ran."},
                  Refusal::Kind::Unrecorded);
        } else {
            ledger::advance(ticket->record, std::move(event));
            announce(*ticket);
        }
        if (next) {
            next(failure);
        }
    };
    m_recorder.append(std::move(event), std::move(continuation));
}

void Queue::close(const TicketPtr& ticket, model::Outcome outcome, Refusal::Kind refusal, os::Job closed)
{
    if (std::exchange(ticket->phase, Ticket::Phase::Closing) == Ticket::Phase::Closing) {
        return;
    }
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
    const ledger::RequestClosed event{ticket->request.id, outcome};
    m_recorder.append(event, [this, ticket, event, attempted = std::move(attempted)](const ledger::Failure& failure) {
        if (failure && ticket->isOpeningRecorded) {
            m_retries.emplace_back([this, ticket, event] { recordOutcome(ticket, event.outcome, {}); });
        }
        if (!ticket->record.outcome) {
            ledger::advance(ticket->record, event);
            announce(*ticket);
        }
        if (!failure || !ticket->isOpeningRecorded) {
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
    m_recorder.append(event, [this, event](const ledger::Failure& failure) {
        if (!failure) {
            m_lastConfiguration = event;
        } else {
            m_retries.emplace_back([this] { recordConfiguration(); });
        }
    });
}

void Queue::announce(Ticket& ticket)
{
    ticket.refreshSummary();
    const auto& summary = ticket.record.summary;
    spdlog::info("request {} of {} on {}: {}{}", summary.id, summary.agent, summary.target, nameOf(summary.state),
                 summary.isAwaited || ticket.record.outcome ? "" : ", with no client waiting");
    for (const auto& weak : std::vector(m_listeners)) {
        if (const auto listener = weak.lock()) {
            (*listener)(summary);
        }
    }
}

} // namespace countersign::queue
