#include "ledger/Notary.h"

namespace countersign::ledger {

namespace {

constexpr std::int64_t entriesPerKeptCheckpoint = 256;

} // namespace

Notary::Notary(signing::SigningKey key)
    : m_key(std::move(key))
{
}

void Notary::inherit(const Database& database, const Head& head, os::Time now)
{
    m_next = {.mark = head, .inherited = head.sequence};
    signEnd(database, now);
}

void Notary::begin(const Database& database, const Head& head)
{
    m_next = m_committed;
    if (head == m_committed.mark) {
        return;
    }
    // After a start, or a commit that was reported as failed and reached the disk all the same.
    const auto last = signing::openCheckpoint(readLastCheckpoint(database).value_or(signing::SignedCheckpoint()));
    if (last && last->signer == m_key.publicKey() && last->checkpoint.isEnd && last->checkpoint.mark == head &&
        head.sequence > m_committed.mark.sequence) {
        m_next = last->checkpoint;
    } else if (!m_next.breach) {
        m_next.breach = head.sequence + 1;
    }
}

void Notary::witness(const Database& database, const Row& row, os::Time now)
{
    m_next.mark = {row.sequence, row.hash};
    const bool isStartOrStop = row.kind == kindOf(GateStarted{}) || row.kind == kindOf(GateStopped{});
    if (row.sequence % entriesPerKeptCheckpoint != 0 && !isStartOrStop) {
        return;
    }
    auto kept = m_next;
    kept.time = now;
    kept.isEnd = false;
    const auto sealed = signing::signCheckpoint(m_key, kept);
    // One that is there already belongs to an entry that was cut off, and stays as evidence of that.
    Query(database, "INSERT OR IGNORE INTO checkpoints VALUES (?, ?, ?)")
        .with(row.sequence, sealed.statement, sealed.signature)
        .next();
}

void Notary::signEnd(const Database& database, os::Time now)
{
    m_next.time = now;
    const auto sealed = signing::signCheckpoint(m_key, m_next);
    database.execute("DELETE FROM last_checkpoint");
    Query(database, "INSERT INTO last_checkpoint VALUES (?, ?)").with(sealed.statement, sealed.signature).next();
}

} // namespace countersign::ledger
