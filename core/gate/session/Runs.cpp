#include "session/Runs.h"

#include "session/Errors.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::session {

namespace {

using model::RequestState;

bool hasPassword(const model::Request& request)
{
    const auto isRedacted = [](const model::Value& text) {
        return text && text->find(redactionMark) != std::string::npos;
    };
    return std::ranges::any_of(request.statements, [&](const model::Statement& statement) {
        return isRedacted(statement.sql) || isRedacted(statement.resolvedSql) ||
               std::ranges::any_of(statement.parameters, isRedacted);
    });
}

} // namespace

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
        m_link.host().finish(run.receipt.request().id, std::move(outcome), {});
    }
}

model::Outcome Runs::Run::outcome() const
{
    if (receipt.request().runsAlone && (hasCommitted || wasRolledBack)) {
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

const signing::VerifiedReceipt* Runs::current() const
{
    return !isEmpty() && m_runs.back().isCurrent ? &m_runs.back().receipt : nullptr;
}

void Runs::start(signing::VerifiedReceipt receipt, classify::CatalogChange foreseen)
{
    auto guard = std::make_shared<review::RunGuard>(receipt.request(), receipt.decision().maxRows, foreseen);
    m_runs.push_back({std::move(receipt), std::move(guard)});
}

Task<> Runs::measureFrom(std::optional<std::size_t> statement)
{
    const Check before = [statement](review::RunGuard& guard, postgres::Backend& backend) {
        return guard.before(backend, statement);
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
    const Check after = [](review::RunGuard& guard, postgres::Backend& backend) { return guard.after(backend); };
    for (auto& run : m_runs) {
        if (run.isMeasured) {
            co_await check(run, after);
        }
    }
}

Task<> Runs::check(Run& run, Check step)
{
    const auto breach = std::make_shared<std::optional<review::Breach>>();
    LoanJob job = [breach, guard = run.guard, step](Loan& backend) { *breach = step(*guard, backend); };
    co_await m_link.lend(std::move(job));
    run.rows = run.guard->rows();
    if (*breach) {
        run.failure = fmt::format("Rolled back: {}", (*breach)->message);
        throw errors::Abort{errors::rolledBack(run.receipt.request().id, (*breach)->message, run.hasCommitted)};
    }
}

void Runs::willWrite(std::size_t position)
{
    auto& uncommitted = m_runs.back().uncommitted;
    uncommitted = {uncommitted ? uncommitted->first : position, position};
}

void Runs::rolledBackTo(std::size_t position)
{
    for (auto& run : m_runs) {
        if (run.uncommitted && run.uncommitted->second >= position) {
            run.wasRolledBack = true;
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
        const auto message = hasPassword(run.receipt.request()) ? "The server's message may quote a password."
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
        host.finish(run.receipt.request().id, run.outcome(),
                    [this, post = host.executor()] { post([this] { --m_unrecorded; }); });
        return true;
    });
}

} // namespace countersign::session
