#pragma once

#include "model/Act.h"
#include "model/RequestRecord.h"

#include <filesystem>

namespace countersign::ledger {

struct StoredAct {
    model::Act act;
    model::AcceptedReceipt accepted;
    /// Whether it was signed for this gate by an approver enrolled at the time, and is not a repetition. One that was
    /// not may take a power away, but must never give one.
    bool isVerified = false;
};

/// The acts that a gate accepted, oldest first. Throws LedgerError, also for one that cannot be read.
std::vector<StoredAct> storedActs(const std::filesystem::path& file);

} // namespace countersign::ledger
