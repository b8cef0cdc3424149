// The part of Runner that begins and ends transactions.
#include "session/Errors.h"
#include "session/Runner.h"

namespace countersign::session {
namespace {

using Block = Transaction::Block;
using Control = classify::TransactionControl;

/// The command's name, if it makes no sense in an implicit transaction.
std::optional<std::string_view> needingExplicitBlock(const Control& control)
{
    switch (control.kind) {
    case Control::Kind::Savepoint:
        return "SAVEPOINT";
    case Control::Kind::Release:
        return "RELEASE SAVEPOINT";
    case Control::Kind::RollbackTo:
        return "ROLLBACK TO SAVEPOINT";
    default:
        if (control.chains) {
            return control.kind == Control::Kind::Commit ? "COMMIT AND CHAIN" : "ROLLBACK AND CHAIN";
        }
        return std::nullopt;
    }
}

} // namespace

Task<> Runner::runControl(const Batch& batch, const Step& step, bool wantsBlock)
{
    const auto& control = step.classification->control;
    if (control.kind == Control::Kind::Configure) {
        m_transaction.enter(Side::Outside, wantsBlock);
    }
    m_transaction.lowerWall();
    const auto block = m_transaction.block();
    if (block == Block::Gate) {
        co_await m_link.settled();
        if (m_pipeline.failure()) {
            co_return;
        }
        if (const auto command = needingExplicitBlock(control)) {
            m_sender.sendFailure(step, errors::outsideTransactionBlock(*command));
            m_mustSettle = true;
            co_return;
        }
        if (control.kind == Control::Kind::Commit || control.kind == Control::Kind::Rollback) {
            m_pipeline.releaseCompletion();
            m_pipeline.remark(errors::noTransactionWarning());
        }
    }
    if (control.kind == Control::Kind::Commit && block != Block::None && !m_transaction.hasFailed()) {
        co_await prepareCommit();
    }

    send(batch, std::span(&step, 1),
         {.hidesNestingWarning = block == Block::Gate && control.kind == Control::Kind::Begin});
    const bool begins = control.kind == Control::Kind::Begin && block == Block::None;
    if (begins || (control.chains && block == Block::Client)) {
        m_transaction.openClientBlock(control.readOnly);
    }
    m_isControlPending = !begins;
    m_mustSettle = m_mustSettle || m_isControlPending;
}

Task<> Runner::prepareCommit()
{
    m_transaction.lowerWall();
    if (m_transaction.hasWritten()) {
        // Sent behind a slow write, the commit would be out of reach of a freeze that comes meanwhile.
        co_await m_link.settled();
        m_link.checkContinuing();
        checkMayCommit();
    }
    // Deferred triggers and held cursors do their work inside the commit, after any check that came before it.
    if (!m_warranted.isEmpty() || (m_transaction.hasWritten() && m_transaction.hasHeldCursor())) {
        co_await m_link.settled();
        m_link.checkContinuing();
        m_isCommitting = true;
        co_await measure(m_warranted.measureFrom(std::nullopt));
        m_pipeline.inject("SET CONSTRAINTS ALL IMMEDIATE");
        co_await m_link.settled();
        m_link.checkContinuing();
        co_await measure(m_warranted.measureTo());
        checkMayCommit();
        m_warranted.willCommit();
        m_commitsWrites = m_transaction.hasWritten();
    } else if (m_transaction.hasWritten()) {
        m_commitsWrites = true;
        co_return;
    }
    m_pipeline.inject("SET LOCAL transaction_read_only = on");
}

void Runner::checkMayCommit()
{
    if (const auto why = m_link.host().whyFrozen(); why && m_transaction.hasWritten()) {
        m_isCommitting = true;
        const auto error = errors::frozen(*why, "The transaction had written, so it was rolled back.");
        m_link.host().recordRefusal(
            {{.sql = "COMMIT", .statementClass = model::StatementClass::Write, .reasons = {*why}}}, error);
        throw errors::Abort{error};
    }
}

void Runner::completed(const Step& step, std::string_view tag)
{
    if (!step.startsStatement) {
        return;
    }
    const auto& classification = *step.classification;
    if (const auto index = m_completed++; classification.statementClass != model::StatementClass::Read) {
        m_journal.add(m_statements[index], tag);
    }
    m_transaction.setClientDefault(classification.wallSetting);

    const auto& control = classification.control;
    switch (control.kind) {
    case Control::Kind::None:
        return;
    case Control::Kind::Commit:
    case Control::Kind::Rollback:
        endTransaction(tag == "COMMIT");
        break;
    case Control::Kind::Savepoint:
        m_journal.setSavepoint(control.savepoint);
        break;
    case Control::Kind::Release:
        m_journal.release(control.savepoint);
        break;
    case Control::Kind::RollbackTo:
        m_journal.rollBackTo(control.savepoint);
        m_warranted.rolledBackTo(m_journal.position());
        m_catalog.rolledBackToSavepoint();
        break;
    case Control::Kind::Begin:
    case Control::Kind::Configure:
        break;
    }
    m_transaction.confirm(control);
}

void Runner::endTransaction(bool isCommitted)
{
    m_isCommitting = m_commitsWrites = false;
    m_warranted.transactionEnded(isCommitted);
    m_catalog.transactionEnded();
    m_names.endTransaction();
    m_journal = {};
}

Task<> Runner::fail(wire::Diagnostic error)
{
    co_await m_link.settled();
    if (!m_pipeline.failure()) {
        // Outside the wall's savepoint, the failure releases the transaction's locks at once.
        m_transaction.lowerWall();
        m_pipeline.fail(std::move(error));
        co_await m_link.settled();
    }
}

Task<> Runner::rollBackFully()
{
    const auto block = m_transaction.block();
    co_await m_link.synced();
    if (m_pipeline.status() != wire::TransactionStatus::Idle) {
        m_pipeline.inject("ROLLBACK");
    }
    if (block == Block::Client && !m_isCommitting) {
        m_pipeline.inject("BEGIN READ ONLY");
        if (const auto& failure = m_pipeline.failure()) {
            m_pipeline.fail(*failure);
        }
    }
    co_await m_link.synced();
    endTransaction(false);
    m_transaction.reconcile(wire::TransactionStatus::Idle);
    m_transaction.reconcile(m_pipeline.status());
}

Task<> Runner::finish(Unit::End end)
{
    // The server ignores a Sync that arrives during a COPY, so the client sends another after it.
    const bool isEnding = end == Unit::End::Query || (end == Unit::End::Sync && !m_hasCopied);
    m_hasCopied = m_mustSettle = false;
    if (!isEnding || (m_transaction.block() == Block::Gate && m_isControlPending)) {
        co_await m_link.settled();
    }
    if (isEnding) {
        co_await endImplicitTransaction();
    } else if (!m_pipeline.failure() && (m_transaction.isInBlock() || m_sent > 0)) {
        // The server reports changed settings only at a Sync, and the next unit is read and walled in by them.
        co_await m_link.synced();
    }
    m_sent = 0;
    m_isControlPending = m_commitsWrites = false;
    m_warranted.unitEnded();
    co_await m_link.wakeup().until([this] { return !m_warranted.isRecording(); });
    co_await m_link.endUnit();
    if (isEnding) {
        m_pipeline.announceReady();
    } else {
        m_pipeline.releaseCompletion();
    }
}

Task<> Runner::endImplicitTransaction()
{
    if (m_transaction.block() == Block::Gate && !m_pipeline.failure()) {
        std::optional<wire::Diagnostic> error;
        try {
            co_await prepareCommit();
            m_pipeline.inject("COMMIT");
        } catch (const errors::Abort& abort) {
            error = abort.error;
        }
        if (error) {
            co_await fail(std::move(*error));
        }
    }
    co_await m_link.synced();
    const bool mustEnd = m_transaction.block() == Block::Gate || m_isCommitting;
    if (mustEnd && m_pipeline.status() != wire::TransactionStatus::Idle) {
        co_await rollBackFully();
    } else if (m_pipeline.status() == wire::TransactionStatus::Failed && m_pipeline.failure() &&
               m_transaction.failBeyondWall()) {
        co_await m_link.synced();
    }
    if (m_pipeline.status() == wire::TransactionStatus::Idle) {
        endTransaction(!m_pipeline.failure());
    }
    m_transaction.reconcile(m_pipeline.status());
}

} // namespace countersign::session
