#pragma once

#include "control/Client.h"
#include "ledger/Verify.h"

#include <iosfwd>

/// Each prints what it found, and throws Error or ledger::LedgerError if there is nothing that it can read.
namespace countersign::operate {

enum class Soundness {
    Intact,
    /// The chain and the receipts are sound, but no checkpoint vouches for them.
    Unsigned,
    Damaged
};

Soundness verifyLedger(const std::filesystem::path& file, const ledger::Expectations& expected, std::ostream& out);
Soundness verifyExport(const std::filesystem::path& file, const ledger::Expectations& expected, std::ostream& out);

/// Reads the gate's file if this user may, and else its export. Unless another key is expected, the gate's own is.
Soundness verifyGate(control::Client& gate, ledger::Expectations expected, std::ostream& out);

} // namespace countersign::operate
