#include "session/WarrantedUnits.h"

#include "session/Errors.h"

#include <fmt/core.h>

namespace countersign::session {

using model::RequestState;

WarrantedUnits::WarrantedUnits(Link& link)
    : m_link(link)
{
}

WarrantedUnits::~WarrantedUnits()
{
    for (auto& entry : m_entries) {
        model::Outcome outcome{RequestState::InDoubt, "The connection to the target ended during the commit.",
                               entry.rows};
        if (!m_isCommitting) {
            noteFailure(entry);
            entry.failure = entry.failure.value_or("The connection ended before the transaction was committed.");
            outcome = entry.outcome();
        }
        entry.warrant->finish(m_link.host(), std::move(outcome), {});
    }
}

model::Outcome WarrantedUnits::Entry::outcome() const
{
    if (warrant->runsAlone() && (hasCommitted || wasRolledBack)) {
        if (failure) {
            return {RequestState::Failed, *failure + " It ran outside a transaction, so a part may have taken effect."};
        }
        return {RequestState::Succeeded, "It ran outside a transaction, so its rows were not counted."};
    }
    if (!hasCommitted) {
        return {RequestState::Failed, failure.value_or("The client rolled it back.")};
    }
    if (failure) {
        return {RequestState::Failed, *failure + " A part of the request was committed.", committedRows};
    }
    return {RequestState::Succeeded, wasRolledBack ? "The client rolled a part of it back." : "", committedRows};
}

void WarrantedUnits::Entry::giveUp(const review::Breach& breach)
{
    failure = fmt::format("Rolled back: {}", breach.message);
    throw errors::Abort{warrant->errorFor(breach, hasCommitted)};
}

const Warrant* WarrantedUnits::current() const
{
    return !isEmpty() && m_entries.back().isCurrent ? m_entries.back().warrant.get() : nullptr;
}

void WarrantedUnits::start(std::shared_ptr<Warrant> warrant)
{
    m_entries.push_back({std::move(warrant)});
}

Task<> WarrantedUnits::measureFrom(std::optional<std::size_t> statement)
{
    const Check before = [statement](Warrant& warrant, postgres::Backend& backend) {
        return warrant.before(backend, statement);
    };
    for (auto& entry : m_entries) {
        entry.isMeasured = statement ? entry.isCurrent : entry.uncommitted.has_value();
        if (entry.isMeasured) {
            co_await check(entry, before);
        }
    }
}

Task<> WarrantedUnits::measureTo()
{
    const Check after = [](Warrant& warrant, postgres::Backend& backend) { return warrant.after(backend); };
    for (auto& entry : m_entries) {
        if (entry.isMeasured) {
            co_await check(entry, after);
        }
    }
}

Task<> WarrantedUnits::check(Entry& entry, Check step)
{
    const auto breach = std::make_shared<std::optional<review::Breach>>();
    LoanJob job = [breach, warrant = entry.warrant, step](Loan& backend) { *breach = step(*warrant, backend); };
    co_await m_link.lend(std::move(job));
    entry.rows = entry.warrant->rows();
    if (*breach) {
        entry.giveUp(**breach);
    }
}

void WarrantedUnits::willWrite(std::size_t position)
{
    auto& uncommitted = m_entries.back().uncommitted;
    uncommitted = {uncommitted ? uncommitted->first : position, position};
}

void WarrantedUnits::willCommit()
{
    for (auto& entry : m_entries) {
        if (const auto breach = entry.uncommitted ? entry.warrant->objectionToCommit() : std::nullopt) {
            entry.giveUp(*breach);
        }
    }
    m_isCommitting = !isEmpty();
}

void WarrantedUnits::rolledBackTo(std::size_t position)
{
    for (auto& entry : m_entries) {
        if (entry.uncommitted && entry.uncommitted->second >= position) {
            entry.wasRolledBack = true;
            entry.warrant->noteFate(false);
            if (entry.uncommitted->first >= position) {
                entry.uncommitted.reset();
            }
        }
    }
    closeFinished();
}

void WarrantedUnits::transactionEnded(bool isCommitted)
{
    m_isCommitting = false;
    for (auto& entry : m_entries) {
        if (std::exchange(entry.uncommitted, std::nullopt)) {
            (isCommitted ? entry.hasCommitted : entry.wasRolledBack) = true;
            entry.warrant->noteFate(isCommitted);
            if (isCommitted) {
                entry.committedRows = entry.rows;
            }
            noteFailure(entry);
        }
    }
    closeFinished();
}

void WarrantedUnits::unitEnded()
{
    m_isCommitting = false;
    if (current() != nullptr) {
        noteFailure(m_entries.back());
        m_entries.back().isCurrent = false;
        closeFinished();
    }
}

void WarrantedUnits::noteFailure(Entry& entry)
{
    const auto& error = m_link.pipeline().failure();
    if (error && !entry.failure) {
        // An error can quote a password without the words around it by which it could be recognised.
        const auto message = entry.warrant->hasPassword() ? "The server's message may quote a password or a secret."
                                                          : m_link.host().redactor()(error->message());
        entry.failure = fmt::format("{} ({})", message, error->sqlState());
    }
}

void WarrantedUnits::closeFinished()
{
    auto& host = m_link.host();
    m_entries.remove_if([&](const Entry& entry) {
        if (entry.isCurrent || entry.uncommitted) {
            return false;
        }
        ++m_unrecorded;
        entry.warrant->finish(host, entry.outcome(),
                              [this, post = host.executor()] { post([this] { --m_unrecorded; }); });
        return true;
    });
}

} // namespace countersign::session
