#pragma once

#include "drift/KnownFaults.h"
#include "schema/Diff.h"

#include <filesystem>

namespace countersign::drift {

/// A target as the gate last saw it. It is kept on disk, so that what changes while the gate is down is noticed too.
struct Baseline {
    /// A digest of the target's URL. The baseline of another database is of no use.
    std::string identity;
    std::string fingerprint;
    /// Null until the first look.
    std::shared_ptr<const schema::Picture> picture;
    /// What has changed around the gate and is yet to be reported, as unified-diff text.
    std::string drift;
    /// What the last check of the whole target found, and what has been signed for since.
    KnownFaults faults;
    /// Of the rules that it was checked against. Absent before the first check.
    std::optional<std::string> rulesSha256;
    /// Of the schema that was checked.
    std::string checkedFingerprint;
};

/// An empty baseline if the file is missing, damaged or another target's.
Baseline loadBaseline(const std::filesystem::path& file, const std::string& identity);

/// Throws std::system_error.
void saveBaseline(const std::filesystem::path& file, const Baseline& baseline);

} // namespace countersign::drift
