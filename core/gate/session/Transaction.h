#pragma once

#include "session/Link.h"
#include "session/Step.h"

namespace countersign::session {

/// The second wall, and the transaction block that it stands in.
///
/// Outside a block, the wall is the session's read-only default, which costs a read nothing. A block is read-write,
/// since that cannot be switched on after its first query, and there the wall is a read-only savepoint that stays up
/// across reads. Where the default is not enough, the gate opens a block of its own for the client's implicit one.
class Transaction {
public:
    enum class Block { None, Gate, Client };

    explicit Transaction(Link& link);

    [[nodiscard]] Block block() const { return m_state.block; }
    [[nodiscard]] bool isInBlock() const { return block() != Block::None; }
    [[nodiscard]] bool hasFailed() const { return m_state.hasFailed; }
    [[nodiscard]] bool hasWritten() const { return m_state.hasWritten; }
    [[nodiscard]] bool hasHeldCursor() const { return m_state.hasHeldCursor; }
    /// It is in a block of the client's that has not failed, or in none and behind the read-only default.
    [[nodiscard]] bool isAtRest() const;
    [[nodiscard]] bool isWritableByDefault() const;
    /// What the client believes default_transaction_read_only to be.
    [[nodiscard]] std::string_view clientDefault() const { return m_clientDefault ? "on" : "off"; }

    /// Readies the server for a step.
    void enter(Side side, bool wantsBlock);
    /// Notes what a step that is being sent means for the block.
    void note(const Step& step);
    void lowerWall();
    /// An error behind the wall aborts only its savepoint. This aborts what the client takes it to have aborted, with
    /// its locks and settings. Says whether it had to.
    bool failBeyondWall();
    /// Ends a block of the gate's own in which nothing has been bound or run. Says whether there is no block now.
    bool leaveUnusedBlock();

    /// To follow a BEGIN, or a commit or rollback that chains, whose block the read-only default would make read-only.
    void openClientBlock(std::optional<bool> requestedReadOnly);
    /// Follows a transaction statement that has succeeded.
    void confirm(const classify::TransactionControl& control);
    void setClientDefault(classify::WallSetting setting);
    /// Takes the server's word, which is final.
    void reconcile(wire::TransactionStatus status);

    /// Sets back the settings that the walls stand on, where the server has reported a change. Says if any was needed.
    bool restoreSettings();

private:
    struct State {
        Block block = Block::None;
        bool isReadOnly = false;
        bool isWallUp = false;
        bool hasFailed = false;
        bool isUsed = false;
        bool hasWritten = false;
        bool hasHeldCursor = false;
    };

    Link& m_link;
    Pipeline& m_pipeline;
    State m_state;
    /// By the server's replies, where the state above goes by what has been sent.
    bool m_hasWallSavepoint = false;
    bool m_initialDefault;
    bool m_clientDefault = false;
    std::string m_safeEncoding = "UTF8";
};

} // namespace countersign::session
