#include "ledger/ChainAudit.h"

#include "model/Encoding.h"

#include <fmt/format.h>

namespace countersign::ledger {

namespace {

Fault faultAt(std::int64_t sequence, std::string_view what)
{
    return {sequence, fmt::format("entry {} {}", sequence, what)};
}

} // namespace

ChainAudit::ChainAudit(Expectations expectations)
    : m_expectations(std::move(expectations))
{
}

void ChainAudit::report(std::optional<Fault> fault)
{
    if (!m_result.fault) {
        m_result.fault = std::move(fault);
    }
}

void ChainAudit::add(Link link)
{
    if (!m_result.fault) {
        report(checkRow(std::move(link.row)));
    }
    if (!m_result.fault && link.checkpoint) {
        report(checkCheckpoint(*link.checkpoint));
    }
}

void ChainAudit::finish(const ChainEnd& end)
{
    report(checkHead(end.head));
    if (!m_result.fault) {
        report(checkEnd(end.checkpoint));
    }
    report(checkRemembered());
}

std::optional<Fault> ChainAudit::checkRow(Row row)
{
    const Head place{m_result.entries + 1, row.hash};
    if (row.sequence > place.sequence) {
        return faultAt(place.sequence, "was removed");
    }
    if (row.sequence < place.sequence) {
        return faultAt(row.sequence, "is out of place");
    }
    if (row.hash != hashOf(row, m_result.head)) {
        return faultAt(place.sequence, "was altered or moved: it does not match its hash");
    }
    try {
        if (const auto what = m_receipts.check(toEntry(std::move(row)).event)) {
            return faultAt(place.sequence, *what);
        }
    } catch (const model::FormatError& error) {
        return faultAt(place.sequence, fmt::format("cannot be read: {}", error.what()));
    }
    const auto& remembered = m_expectations.remembered;
    if (remembered && remembered->sequence == place.sequence && *remembered != place) {
        return faultAt(place.sequence, "differs from the remembered checkpoint: the ledger was rewritten, or swapped "
                                       "for an older copy that has grown since");
    }
    m_result.entries = place.sequence;
    m_result.head = place.hash;
    m_result.receipts = m_receipts.receipts();
    return std::nullopt;
}

std::optional<Fault> ChainAudit::checkCheckpoint(const signing::SignedCheckpoint& sealed)
{
    const auto opened = signing::openCheckpoint(sealed);
    if (!opened) {
        return faultAt(m_result.entries, "has a checkpoint whose signature is not valid");
    }
    const auto& [checkpoint, signer] = *opened;
    const auto& previous = m_result.checkpoint;
    // Unless a key is expected, the ledger can only be held to its own word on whose it is.
    const auto gate = m_expectations.gate ? m_expectations.gate
                      : previous          ? previous->signer.fingerprint()
                                          : m_receipts.gate();
    if (gate && signer.fingerprint() != *gate) {
        return faultAt(m_result.entries,
                       fmt::format("has a checkpoint from the key {}, not from {}", signer.fingerprint(), *gate));
    }
    if (checkpoint.mark.sequence > m_result.entries) {
        return faultAt(m_result.entries + 1,
                       fmt::format("was removed or cut off: the gate signed for {} entries", checkpoint.mark.sequence));
    }
    if (checkpoint.mark.sequence < m_result.entries) {
        return faultAt(checkpoint.mark.sequence + 1, "lies beyond what the gate signed for");
    }
    if (checkpoint.mark.hash != m_result.head) {
        const auto first = previous ? std::min(previous->checkpoint.mark.sequence + 1, m_result.entries) : 1;
        return Fault{first, fmt::format("entries {} to {} are not what the gate signed: one was altered, removed or "
                                        "moved, and the hashes were recomputed",
                                        first, m_result.entries)};
    }
    if (checkpoint.breach) {
        return Fault{checkpoint.breach, breachMessage(*checkpoint.breach)};
    }
    m_result.checkpoint = opened;
    return std::nullopt;
}

std::optional<Fault> ChainAudit::checkHead(const std::optional<Head>& head) const
{
    if (!head || head->sequence < 0) {
        return Fault{.message = "the record of the chain's end is damaged"};
    }
    if (head->sequence > m_result.entries) {
        return faultAt(m_result.entries + 1, "was removed");
    }
    if (head->sequence < m_result.entries) {
        return faultAt(head->sequence + 1, "lies beyond the recorded end of the chain");
    }
    if (head->hash != m_result.head) {
        return faultAt(m_result.entries, "does not match the recorded end of the chain");
    }
    return std::nullopt;
}

std::optional<Fault> ChainAudit::checkEnd(const std::optional<signing::SignedCheckpoint>& sealed)
{
    if (!sealed) {
        const bool isOwed = m_result.checkpoint || (m_expectations.gate && m_result.entries > 0);
        return isOwed ? std::optional(Fault{.message = "the gate's checkpoint of the ledger's end is missing"})
                      : std::nullopt;
    }
    if (auto fault = checkCheckpoint(*sealed)) {
        return fault;
    }
    if (!m_result.checkpoint->checkpoint.isEnd) {
        return faultAt(m_result.entries, "is not signed as the last: what followed it may have been cut off");
    }
    return std::nullopt;
}

std::optional<Fault> ChainAudit::checkRemembered() const
{
    const auto& remembered = m_expectations.remembered;
    if (!remembered || remembered->sequence <= m_result.entries) {
        return std::nullopt;
    }
    return faultAt(m_result.entries + 1,
                   fmt::format("is missing, though the remembered checkpoint is of entry {}: the ledger was cut off, "
                               "or swapped for an older copy",
                               remembered->sequence));
}

std::string breachMessage(std::int64_t breach)
{
    return fmt::format("when the gate came to write entry {}, the ledger did not end where it had last signed: it had "
                       "been cut off or rewritten, or the gate's key had been replaced",
                       breach);
}

} // namespace countersign::ledger
