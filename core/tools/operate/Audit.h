#pragma once

#include "control/Client.h"

#include <iosfwd>

namespace countersign::operate {

/// Writes request.json, decision.json and decision.json.sig, all that `ssh-keygen -Y verify` needs besides the
/// approvers' keys. A second decision becomes decision-2.json, and so on. Throws Error rather than replace a file
/// that holds something else.
void exportReceipts(control::Client& gate, const model::RequestId& id, const std::filesystem::path& folder,
                    std::ostream& out);

/// Returns whether the ledger is sound. Throws Error or ledger::LedgerError if it cannot be read.
bool verifyLedger(const std::filesystem::path& file, std::ostream& out);

} // namespace countersign::operate
