#pragma once

#include "ledger/Chain.h"
#include "ledger/ReceiptAudit.h"
#include "ledger/Verify.h"

namespace countersign::ledger {

/// Checks hashes, checkpoints and receipts in one pass, whether they come from a ledger's file or from an export.
/// Only the first fault counts, and all that is added after it is ignored.
class ChainAudit {
public:
    explicit ChainAudit(Expectations expectations);

    void add(Link link);
    void finish(const ChainEnd& end);
    void report(std::optional<Fault> fault);

    [[nodiscard]] const Verification& result() const { return m_result; }

private:
    std::optional<Fault> checkRow(Row row);
    std::optional<Fault> checkCheckpoint(const signing::SignedCheckpoint& sealed);
    [[nodiscard]] std::optional<Fault> checkHead(const std::optional<Head>& head) const;
    std::optional<Fault> checkEnd(const std::optional<signing::SignedCheckpoint>& sealed);
    [[nodiscard]] std::optional<Fault> checkRemembered() const;

    Expectations m_expectations;
    ReceiptAudit m_receipts;
    Verification m_result;
};

} // namespace countersign::ledger
