#pragma once

#include "ledger/LedgerError.h"
#include "signing/Checkpoint.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

namespace countersign::ledger {

struct Fault {
    /// The first entry that is altered, removed or out of place; absent where the damage is to no one entry.
    std::optional<std::int64_t> sequence;
    /// A sentence that names the entry and what is wrong with it.
    std::string message;
};

/// What the auditor knows from elsewhere. Without it, a ledger can only be checked against itself.
struct Expectations {
    /// The fingerprint of the gate's key.
    std::optional<std::string> gate;
    std::optional<signing::Mark> remembered;
};

struct Verification {
    /// How many entries, and how many receipts among them, were found sound.
    std::int64_t entries = 0;
    std::int64_t receipts = 0;
    /// The last sound entry's hash.
    std::string head;
    /// The last sound one. A ledger in format 1 has none.
    std::optional<signing::OpenedCheckpoint> checkpoint;
    std::optional<Fault> fault;
};

/// Checks the chain, its checkpoints, every stored receipt and the indexes. It only reads, so a gate may be running.
/// A stop ends it with a fault. Throws LedgerError if the file is not a ledger that this version can read.
Verification verify(const std::filesystem::path& file, const Expectations& expectations = {},
                    const std::stop_token& stop = {});

/// Explains signing::Checkpoint::breach.
std::string breachMessage(std::int64_t breach);

} // namespace countersign::ledger
