#include "session/Runs.h"

#include "session/Errors.h"

#include <fmt/core.h>

namespace countersign::session {

using model::RequestState;

Runs::Runs(Link& link)
    : m_link(link)
{
}

Runs::~Runs()
{
    for (auto& run : m_runs) {
        model::Outcome outcome{RequestState::InDoubt, "The connection to the target ended during the commit.",
                               run.rows};
        if (!m_isCommitting) {
            noteFailure(run);
            run.failure = run.failure.value_or("The connection ended before the transaction was committed.");
            outcome = run.outcome();
        }
        run.warrant->finish(m_link.host(), std::move(outcome), {});
    }
}

model::Outcome Runs::Run::outcome() const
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

void Runs::Run::giveUp(const review::Breach& breach)
{
    failure = fmt::format("Rolled back: {}", breach.message);
    throw errors::Abort{warrant->errorFor(breach, hasCommitted)};
}

const Warrant* Runs::current() const
{
    return !isEmpty() && m_runs.back().isCurrent ? m_runs.back().warrant.get() : nullptr;
}

void Runs::start(std::shared_ptr<Warrant> warrant)
{
    m_runs.push_back({std::move(warrant)});
}

Task<> Runs::measureFrom(std::optional<std::size_t> statement)
{
    const Check before = [statement](Warrant& warrant, postgres::Backend& backend) {
        return warrant.before(backend, statement);
    };
    for (auto& run : m_runs) {
        run.isMeasured = statement ? run.isCurrent : run.uncommitted.has_value();
        if (run.isMeasured) {
            co_await check(run, before);
        }
    }
}

Task<> Runs::measureTo()
{
    const Check after = [](Warrant& warrant, postgres::Backend& backend) { return warrant.after(backend); };
    for (auto& run : m_runs) {
        if (run.isMeasured) {
            co_await check(run, after);
        }
    }
}

Task<> Runs::check(Run& run, Check step)
{
    const auto breach = std::make_shared<std::optional<review::Breach>>();
    LoanJob job = [breach, warrant = run.warrant, step](Loan& backend) { *breach = step(*warrant, backend); };
    co_await m_link.lend(std::move(job));
    run.rows = run.warrant->rows();
    if (*breach) {
        run.giveUp(**breach);
    }
}

void Runs::willWrite(std::size_t position)
{
    auto& uncommitted = m_runs.back().uncommitted;
    uncommitted = {uncommitted ? uncommitted->first : position, position};
}

void Runs::willCommit()
{
    for (auto& run : m_runs) {
        if (const auto breach = run.uncommitted ? run.warrant->objectionToCommit() : std::nullopt) {
            run.giveUp(*breach);
        }
    }
    m_isCommitting = !isEmpty();
}

void Runs::rolledBackTo(std::size_t position)
{
    for (auto& run : m_runs) {
        if (run.uncommitted && run.uncommitted->second >= position) {
            run.wasRolledBack = true;
            run.warrant->noteFate(false);
            if (run.uncommitted->first >= position) {
                run.uncommitted.reset();
            }
        }
    }
    closeFinished();
}

void Runs::transactionEnded(bool isCommitted)
{
    m_isCommitting = false;
    for (auto& run : m_runs) {
        if (std::exchange(run.uncommitted, std::nullopt)) {
            (isCommitted ? run.hasCommitted : run.wasRolledBack) = true;
            run.warrant->noteFate(isCommitted);
            if (isCommitted) {
                run.committedRows = run.rows;
            }
            noteFailure(run);
        }
    }
    closeFinished();
}

void Runs::unitEnded()
{
    m_isCommitting = false;
    if (current() != nullptr) {
        noteFailure(m_runs.back());
        m_runs.back().isCurrent = false;
        closeFinished();
    }
}

void Runs::noteFailure(Run& run)
{
    const auto& error = m_link.pipeline().failure();
    if (error && !run.failure) {
        // An error can quote a password without the words around it by which it could be recognised.
        const auto message = run.warrant->hasPassword() ? "The server's message may quote a password or a secret."
                                                        : m_link.host().redactor()(error->message());
        run.failure = fmt::format("{} ({})", message, error->sqlState());
    }
}

void Runs::closeFinished()
{
    auto& host = m_link.host();
    m_runs.remove_if([&](const Run& run) {
        if (run.isCurrent || run.uncommitted) {
            return false;
        }
        ++m_unrecorded;
        run.warrant->finish(host, run.outcome(), [this, post = host.executor()] { post([this] { --m_unrecorded; }); });
        return true;
    });
}

} // namespace countersign::session
