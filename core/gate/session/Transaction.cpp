#include "session/Transaction.h"

#include "session/Errors.h"
#include "sql/Quoting.h"

namespace countersign::session {

Transaction::Transaction(Link& link)
    : m_link(link)
    , m_pipeline(link.pipeline())
    , m_initialDefault(m_pipeline.isReadOnlyByDefault())
{
    setClientDefault(classify::WallSetting::ResetDefault);
}

bool Transaction::isAtRest() const
{
    return isInBlock() ? block() == Block::Client && !hasFailed() : m_pipeline.isReadOnlyByDefault();
}

bool Transaction::isWritableByDefault() const
{
    return !m_clientDefault && m_link.host().terms().mode != model::Mode::ReadOnly &&
           m_pipeline.parameter("in_hot_standby") != "on";
}

void Transaction::enter(Side side, bool wantsBlock)
{
    // In a failed block the server runs nothing, the gate's own statements included.
    if (side == Side::Untouched || hasFailed()) {
        return;
    }
    if (!isInBlock()) {
        if (!wantsBlock && m_pipeline.isReadOnlyByDefault()) {
            return;
        }
        m_state = {.block = Block::Gate, .isReadOnly = !isWritableByDefault()};
        m_pipeline.inject(m_state.isReadOnly ? "BEGIN READ ONLY" : "BEGIN READ WRITE");
    }
    if (side == Side::ReadOnly && !m_state.isWallUp) {
        m_pipeline.inject("SAVEPOINT " + m_pipeline.ownName(),
                          [this](bool succeeded) { m_hasWallSavepoint = succeeded; });
        m_pipeline.inject("SET LOCAL transaction_read_only = on");
        m_state.isWallUp = true;
    } else if (side == Side::Writable || side == Side::Outside) {
        lowerWall();
        m_state.hasWritten = m_state.hasWritten || side == Side::Writable;
    }
}

void Transaction::note(const Step& step)
{
    if (!isInBlock()) {
        return;
    }
    const bool binds = step.kind == Step::Kind::Bind && !step.portal->isDeferred;
    m_state.isUsed = m_state.isUsed || binds || step.startsStatement;
    if (step.startsStatement && step.classification->nameChange) {
        m_state.hasHeldCursor = m_state.hasHeldCursor || step.classification->nameChange->outlivesTransaction;
    }
}

void Transaction::lowerWall()
{
    if (std::exchange(m_state.isWallUp, false)) {
        m_pipeline.inject("RELEASE " + m_pipeline.ownName(),
                          [this](bool succeeded) { m_hasWallSavepoint = !succeeded; });
    }
}

bool Transaction::failBeyondWall()
{
    if (!std::exchange(m_hasWallSavepoint, false)) {
        return false;
    }
    m_pipeline.inject("ROLLBACK TO " + m_pipeline.ownName());
    m_pipeline.inject("RELEASE " + m_pipeline.ownName());
    m_pipeline.fail(m_pipeline.failure().value());
    return true;
}

bool Transaction::leaveUnusedBlock()
{
    if (block() == Block::Gate && !m_state.isUsed) {
        m_pipeline.inject("ROLLBACK", [this](bool) { m_hasWallSavepoint = false; });
        m_state = {};
    }
    return !isInBlock();
}

void Transaction::openClientBlock(std::optional<bool> requestedReadOnly)
{
    // A failure has already undone the mode of the block that it chains from.
    const bool isChained = isInBlock() && !hasFailed();
    m_state.isReadOnly = requestedReadOnly.value_or(isChained ? m_state.isReadOnly : !isWritableByDefault());
    m_state.block = Block::Client;
    if (!requestedReadOnly) {
        m_pipeline.inject(m_state.isReadOnly ? "SET TRANSACTION READ ONLY" : "SET TRANSACTION READ WRITE");
    }
}

void Transaction::confirm(const classify::TransactionControl& control)
{
    using Kind = classify::TransactionControl::Kind;
    if (control.kind == Kind::Commit || control.kind == Kind::Rollback) {
        m_state = control.chains ? State{.block = Block::Client, .isReadOnly = m_state.isReadOnly} : State{};
        return;
    }
    m_state.hasFailed = false;
    m_state.isReadOnly = control.readOnly.value_or(m_state.isReadOnly);
    if (control.kind == Kind::Begin) {
        m_state.block = Block::Client;
    }
}

void Transaction::setClientDefault(classify::WallSetting setting)
{
    using classify::WallSetting;
    if (setting == WallSetting::SetDefaultOn || setting == WallSetting::SetDefaultOff ||
        setting == WallSetting::ResetDefault) {
        m_clientDefault =
            setting == WallSetting::ResetDefault ? m_initialDefault : setting == WallSetting::SetDefaultOn;
        m_pipeline.mask(readOnlyDefault, std::string(clientDefault()));
    }
}

void Transaction::reconcile(wire::TransactionStatus status)
{
    if (status == wire::TransactionStatus::Idle) {
        m_state = {};
        m_hasWallSavepoint = false;
        return;
    }
    m_state.hasFailed = status == wire::TransactionStatus::Failed;
    // The way out of a failed block is a rollback, to the start or to a savepoint from before the wall.
    m_state.isWallUp = m_state.isWallUp && !m_state.hasFailed;
    if (!isInBlock()) {
        m_state.block = Block::Client;
    }
}

bool Transaction::restoreSettings()
{
    bool isRestoring = false;
    const auto restore = [&](std::string_view name, const std::string& value, bool isAnnounced) {
        m_pipeline.inject("SET " + std::string(name) + " = " + sql::quoteLiteral(value));
        if (isAnnounced) {
            m_pipeline.remark(errors::settingRestored(name, value));
        }
        isRestoring = true;
    };
    if (const auto encoding = m_pipeline.parameter("client_encoding"); encoding != m_safeEncoding) {
        if (classify::isAsciiSafeEncoding(encoding)) {
            m_safeEncoding = encoding;
        } else {
            restore("client_encoding", m_safeEncoding, true);
        }
    }
    if (m_pipeline.parameter("standard_conforming_strings") != "on") {
        restore("standard_conforming_strings", "on", true);
    }
    if (!isInBlock() && !m_pipeline.isReadOnlyByDefault()) {
        restore(readOnlyDefault, "on", false);
    }
    return isRestoring;
}

} // namespace countersign::session
