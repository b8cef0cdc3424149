#include "session/Runner.h"

#include "embedded/session.h"
#include "session/Errors.h"
#include "session/Refusals.h"
#include "session/Values.h"
#include "sql/Quoting.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::session {
namespace {

bool isExecution(const Step& step)
{
    return step.kind == Step::Kind::Execute || step.kind == Step::Kind::QueryPart;
}

bool startsWrite(const Step& step)
{
    return step.startsStatement && step.classification->statementClass != model::StatementClass::Read;
}

/// A statement that waits for a lock makes all that come after it wait too. A shorter timeout of the client's stands.
std::string lockWaitBound(std::chrono::milliseconds timeout, bool isLocal)
{
    return fmt::format(embedded::session::boundLockWait, timeout.count(), isLocal);
}

bool needsOwnMessage(const Step& step)
{
    const auto& classification = *step.classification;
    const bool mayBeMeasured = step.side == Side::Writable && !startsWrite(step);
    return step.side == Side::Outside || mayBeMeasured || classification.copiesFromClient ||
           classification.wallSetting == classify::WallSetting::ShowDefault;
}

} // namespace

Runner::Runner(Link& link, Inbox& inbox, Names& names, CatalogView& catalog, Transaction& transaction)
    : m_link(link)
    , m_pipeline(link.pipeline())
    , m_inbox(inbox)
    , m_names(names)
    , m_catalog(catalog)
    , m_transaction(transaction)
    , m_sender(m_pipeline, names, [this](const Step& step, std::string_view tag) { completed(step, tag); })
    , m_warranted(link)
{
}

Task<> Runner::pass(Batch& batch, const Plan& plan, std::size_t end)
{
    for (const auto& step : std::span(batch.steps).subspan(batch.next, end - batch.next)) {
        if (step.startsStatement &&
            treatmentOf(step.classification->statementClass, model::Mode::Write) != model::Treatment::Pass) {
            throw std::logic_error("a held statement was about to run without a receipt");
        }
    }
    return run(batch, plan, end);
}

Task<> Runner::runWarranted(Batch& batch, const Plan& plan, std::shared_ptr<Warrant> warrant, Task<> lastCheck)
{
    m_warranted.start(std::move(warrant));
    co_await lastCheck;
    co_await run(batch, plan, plan.end);
}

Task<> Runner::run(Batch& batch, const Plan& plan, std::size_t end)
{
    m_statements = plan.statements;
    m_sent = m_completed = 0;
    for (std::size_t count = 1; batch.next < end; batch.next += std::exchange(count, 1)) {
        const auto& step = batch.steps[batch.next];
        const bool isObjectedTo = plan.objection && batch.next + 1 == plan.end;
        const bool opensQuery = step.kind == Step::Kind::QueryPart && step.begin == 0;
        if (std::exchange(m_mustSettle, false) || isObjectedTo || opensQuery) {
            co_await m_link.settled();
        }
        if (m_pipeline.failure()) {
            co_return;
        }
        batch.hasReachedQuery = step.kind == Step::Kind::QueryPart;
        // A freeze may have come since the unit was admitted, and a portal that is resumed starts no statement.
        if (step.side == Side::Writable && !isObjectedTo && !m_transaction.hasFailed()) {
            checkMayWrite(batch, step);
        }

        if (isObjectedTo) {
            m_transaction.lowerWall();
            const bool isAborted = m_transaction.hasFailed() && isExecution(step) && !step.failure;
            m_sender.sendFailure(step, isAborted ? errors::transactionAborted() : *plan.objection);
        } else if (step.isForGate) {
            m_sender.answerForGate(batch, step);
        } else if (m_transaction.hasFailed() && step.kind == Step::Kind::Bind && step.portal->isDeferred) {
            m_sender.sendFailure(step, errors::transactionAborted());
        } else if (!isExecution(step)) {
            m_transaction.enter(step.side, plan.wantsBlock);
            m_transaction.note(step);
            m_sender.sendPreparation(batch, step);
        } else if (step.startsControl()) {
            co_await runControl(batch, step, plan.wantsBlock);
        } else if (step.startsStatement && plan.runsAlone && m_transaction.leaveUnusedBlock()) {
            co_await runAlone(batch, step);
        } else if (isMeasured(step)) {
            co_await runMeasured(batch, step);
        } else {
            // With its request closed, a held cursor that outlived the transaction has only stored rows left to give.
            const bool isSpent =
                !step.startsStatement && step.classification->statementClass > model::StatementClass::Write;
            m_transaction.enter(isSpent ? Side::ReadOnly : step.side, plan.wantsBlock);
            count = travellingTogether(batch, plan.objection ? std::min(end, plan.end - 1) : end);
            const bool commitsFirst =
                step.kind == Step::Kind::QueryPart && m_transaction.block() == Transaction::Block::Gate;
            send(batch, std::span(&step, count), {.withholdsCompletion = commitsFirst});
            if (step.classification->copiesFromClient) {
                co_await complete();
            }
        }
    }
}

void Runner::checkMayWrite(const Batch& batch, const Step& step) const
{
    if (const auto why = m_link.host().whyFrozen()) {
        const auto error = errors::frozen(*why);
        recordRefusedSteps(m_link.host(), batch, std::span(&step, 1), error);
        throw errors::Abort{error};
    }
}

std::size_t Runner::travellingTogether(const Batch& batch, std::size_t end) const
{
    const auto& first = batch.steps[batch.next];
    std::size_t count = 1;
    for (; first.kind == Step::Kind::QueryPart && !needsOwnMessage(first) && batch.next + count < end; ++count) {
        const auto& step = batch.steps[batch.next + count];
        if (step.side != first.side || needsOwnMessage(step)) {
            break;
        }
    }
    return count;
}

bool Runner::isMeasured(const Step& step) const
{
    if (step.side != Side::Writable || m_transaction.hasFailed()) {
        return false;
    }
    return startsWrite(step) ? m_warranted.current() != nullptr : !m_warranted.isEmpty();
}

void Runner::send(const Batch& batch, std::span<const Step> steps, Sender::Options options)
{
    for (const auto& step : steps) {
        m_transaction.note(step);
        if (step.startsStatement) {
            m_catalog.expectChange(step.classification->catalogChange);
            countIfRead(step);
            ++m_sent;
        }
        if (step.classification->classes.contains(model::StatementClass::Opaque)) {
            m_names.distrust();
        }
    }
    if (steps.front().classification->wallSetting == classify::WallSetting::ShowDefault) {
        options.shownValue = m_transaction.clientDefault();
    }
    m_sender.sendExecution(batch, steps, options);
    m_mustSettle = steps.front().kind == Step::Kind::QueryPart;
}

void Runner::countIfRead(const Step& step)
{
    auto& host = m_link.host();
    if (startsWrite(step) || step.startsControl() || host.terms().recordsReadsInFull) {
        return;
    }
    auto& shape = step.statement->shape;
    if (shape.empty()) {
        shape = redactedShapeOf(step.statement->source->sql, host.redactor());
    }
    host.countRead(shape);
}

Task<> Runner::runMeasured(const Batch& batch, const Step& step)
{
    m_transaction.enter(Side::Writable, true);
    m_pipeline.inject(lockWaitBound(m_link.host().terms().lockTimeout, true));
    if (step.startsStatement && step.classification->resolved) {
        // A PREPARE read its literals under the settings of its own time, which are not the signed ones.
        m_pipeline.inject("DISCARD PLANS");
    }
    co_await m_link.settled();
    m_link.checkContinuing();
    const auto statement = startsWrite(step) ? std::optional(m_sent) : std::nullopt;
    co_await measure(m_warranted.measureFrom(statement));
    m_link.checkContinuing();
    if (statement) {
        m_warranted.willWrite(m_journal.position());
    }
    send(batch, std::span(&step, 1), {.withholdsCompletion = true});
    co_await complete();
    co_await m_link.synced();
    if (!m_pipeline.failure()) {
        m_transaction.restoreSettings();
        co_await measure(m_warranted.measureTo());
    }
}

Task<> Runner::measure(Task<> measurement)
{
    std::exception_ptr exception;
    try {
        co_await measurement;
    } catch (...) {
        exception = std::current_exception();
    }
    if (!exception) {
        co_return;
    }
    // A check that was cut short can leave a savepoint behind, to which the client could return to keep unchecked work.
    co_await m_link.synced();
    if (m_pipeline.status() != wire::TransactionStatus::InBlock) {
        co_await rollBackFully();
    }
    std::rethrow_exception(exception);
}

Task<> Runner::runAlone(const Batch& batch, const Step& step)
{
    const auto* warrant = m_warranted.current();
    if (step.side == Side::Writable && (warrant == nullptr || !warrant->runsAlone())) {
        throw errors::Abort{errors::uninspectable("it was not signed as a statement that runs uncapped")};
    }
    const auto clientsTimeout = std::make_shared<postgres::Value>();
    if (warrant != nullptr) {
        LoanJob ask = [clientsTimeout](Loan& backend) {
            *clientsTimeout = backend.query("SHOW lock_timeout").rows.at(0).at(0);
        };
        co_await m_link.probe(false, Lane::Probing, std::move(ask));
        m_pipeline.inject(lockWaitBound(m_link.host().terms().lockTimeout, false));
    }
    if (step.side == Side::Writable && m_transaction.isWritableByDefault()) {
        m_pipeline.inject("SET default_transaction_read_only = off");
    }
    co_await m_link.synced();
    m_link.checkContinuing();
    if (warrant != nullptr) {
        checkMayWrite(batch, step);
        m_warranted.willWrite(m_journal.position());
        m_warranted.willCommit();
    }
    send(batch, std::span(&step, 1), {.withholdsCompletion = true});
    co_await complete();
    co_await m_link.synced();
    endTransaction(!m_pipeline.failure());
    if (*clientsTimeout) {
        // RESET keeps a setting that the client never changed out of its later requests.
        m_pipeline.inject("RESET lock_timeout");
        m_pipeline.inject(fmt::format(embedded::session::restoreLockWait, sql::quoteLiteral(**clientsTimeout)));
        co_await m_link.synced();
    }
}

Task<> Runner::complete()
{
    co_await m_link.settled();
    while (m_pipeline.isCopyingIn()) {
        m_hasCopied = true;
        if (const auto message = m_inbox.takeCopyMessage()) {
            m_pipeline.sendCopy(*message);
        } else {
            const auto seen = m_inbox.receivedBytes();
            co_await m_link.wakeup().until(
                [&] { return !m_pipeline.isCopyingIn() || m_inbox.receivedBytes() != seen; });
        }
        co_await m_link.settled();
    }
}

} // namespace countersign::session
