#pragma once

#include "ledger/Ledger.h"

namespace countersign::queue {

/// Gives an outcome to every request that an earlier gate left open, and waits until those are on disk. Throws
/// ledger::LedgerError.
void closeLeftovers(ledger::Ledger& ledger);

} // namespace countersign::queue
