#pragma once

#include "ledger/Format.h"

namespace countersign::ledger {

/// Signs a ledger's checkpoints, within the writer's transactions, so that no entry is ever on disk without one.
class Notary {
public:
    explicit Notary(signing::SigningKey key);

    /// Takes the entries of a ledger that had no checkpoints as they are.
    void inherit(const Database& database, const Head& head, os::Time now);

    /// Starts a transaction. If `head` is not where the last checkpoint left it, every later one says so.
    void begin(const Database& database, const Head& head);
    /// Keeps a checkpoint for good at a start, at a stop and now and then, which tells later where a change lies.
    void witness(const Database& database, const Row& row, os::Time now);
    void signEnd(const Database& database, os::Time now);
    /// The transaction is on disk.
    void confirm() { m_committed = m_next; }

private:
    signing::SigningKey m_key;
    signing::Checkpoint m_committed;
    signing::Checkpoint m_next;
};

} // namespace countersign::ledger
