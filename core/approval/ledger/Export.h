#pragma once

#include "ledger/LedgerError.h"
#include "model/Export.h"

#include <filesystem>

namespace countersign::ledger {

/// About a megabyte of the export. The last page is the one that reaches the ledger's end as it then stands. Damaged
/// entries are exported as they are. Throws LedgerError.
model::ExportPage exportPage(const std::filesystem::path& file, const model::ExportQuery& query);

} // namespace countersign::ledger
