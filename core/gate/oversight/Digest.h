#pragma once

#include "ledger/Reader.h"
#include "model/Digest.h"

namespace countersign::oversight {

inline constexpr std::chrono::hours usualDigestPeriod{24};

/// For the time from `since` to `now`. It waits for the disk, and throws ledger::LedgerError or model::FormatError.
model::Digest compileDigest(const ledger::Reader& ledger, std::vector<model::Gap> openGaps, os::Time since,
                            os::Time now);

} // namespace countersign::oversight
