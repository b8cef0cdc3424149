#pragma once

#include "control/Client.h"
#include "control/ExportFile.h"

#include <iosfwd>

namespace countersign::operate {

/// Writes request.json, decision.json and decision.json.sig, all that `ssh-keygen -Y verify` needs besides the
/// approvers' keys. A second decision becomes decision-2.json, and so on. Throws Error rather than replace a file
/// that holds something else.
void exportReceipts(control::Client& gate, const model::RequestId& id, const std::filesystem::path& folder,
                    std::ostream& out);

/// Writes to `out`, or to a new file and a word on that to `out`. Throws Error rather than replace a file.
void exportLedger(const control::ExportSource& source, model::ExportFormat format,
                  const std::optional<std::filesystem::path>& file, std::ostream& out);

/// Throws Error, with what to do, if this user is denied the file.
void requireReadableLedger(const std::filesystem::path& file);

} // namespace countersign::operate
