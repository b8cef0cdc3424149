#pragma once

#include <cstdint>
#include <string>

/// The ledger as text, a page at a time; see docs/audit.md.
namespace countersign::model {

enum class ExportFormat {
    /// Every byte of every entry, and the checkpoints. It can be verified without the gate.
    JsonLines,
    /// For a spreadsheet.
    Csv
};

struct ExportQuery {
    ExportFormat format = ExportFormat::JsonLines;
    /// The `last` of the previous page, or 0 for the first.
    std::int64_t after = 0;

    bool operator==(const ExportQuery&) const = default;
};

/// The texts of all pages, joined, are the export.
struct ExportPage {
    std::string text;
    /// The sequence numbers of this page's last entry, and of the ledger's.
    std::int64_t last = 0;
    std::int64_t total = 0;
    bool hasMore = false;

    bool operator==(const ExportPage&) const = default;
};

} // namespace countersign::model
