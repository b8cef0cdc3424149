#pragma once

#include "ledger/ChainAudit.h"

namespace countersign::ledger {

/// Verifies an export in JSON Lines as it streams by, holding one line at a time. Both calls throw LedgerError if
/// the text is no such export, or a newer one.
class ExportAudit {
public:
    explicit ExportAudit(Expectations expectations);

    /// The pieces may end anywhere.
    void feed(std::string_view text);
    Verification finish();

private:
    void take(std::string_view line);

    ChainAudit m_chain;
    std::string m_line;
    std::int64_t m_lines = 0;
    bool m_hasEnded = false;
};

} // namespace countersign::ledger
