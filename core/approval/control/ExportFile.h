#pragma once

#include "model/Export.h"

#include <filesystem>
#include <functional>

namespace countersign::control {

/// Gives a page: Client::exportPage, or ledger::exportPage. It may report progress, and throw to cancel.
using ExportSource = std::function<model::ExportPage(const model::ExportQuery&)>;

/// Hands the text of each page to `write`, and returns the number of the last entry. It holds one page at a time.
std::int64_t streamExport(const ExportSource& source, model::ExportFormat format,
                          const std::function<void(std::string_view)>& write);

/// The same into a file with mode 0600, which appears, or replaces another, only once it is complete. It blocks, so a
/// window calls it on another thread with a Client of that thread's own. Throws std::system_error, and whatever
/// `source` throws.
std::int64_t writeExport(const ExportSource& source, model::ExportFormat format, const std::filesystem::path& file);

} // namespace countersign::control
