#pragma once

#include "ledger/LedgerError.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace countersign::ledger {

struct Fault {
    /// The first entry that is altered, removed or out of place; absent where the damage is to no one entry.
    std::optional<std::int64_t> sequence;
    /// A sentence that names the entry and what is wrong with it.
    std::string message;
};

struct Verification {
    /// How many entries, and how many receipts among them, were found sound.
    std::int64_t entries = 0;
    std::int64_t receipts = 0;
    /// The last sound entry's hash. A copy kept elsewhere shows later whether the whole chain was rewritten.
    std::string head;
    std::optional<Fault> fault;
};

/// Checks the chain, every stored receipt and the indexes. It only reads, so a gate may be running. Throws
/// LedgerError if the file is not a ledger that this version can read.
Verification verify(const std::filesystem::path& file);

} // namespace countersign::ledger
