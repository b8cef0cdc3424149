#pragma once

#include <cstdint>
#include <filesystem>

namespace countersign::bench {

/// Writes a year of made-up activity through the real writer. Its receipts have the right size, but no valid signature.
void generateLedger(const std::filesystem::path& file, std::int64_t entries);

} // namespace countersign::bench
