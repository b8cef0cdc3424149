#pragma once

#include "ledger/Format.h"

/// The ledger for a spreadsheet; see docs/audit.md.
namespace countersign::ledger {

/// Starts with a byte order mark, without which Excel does not read UTF-8.
std::string csvHeader();
std::string csvLine(const Row& row);

/// One quoted line of visible text, which no spreadsheet takes for a formula.
std::string csvCell(std::string_view text);

} // namespace countersign::ledger
