#pragma once

#include <set>
#include <string>
#include <string_view>

namespace countersign::faults {

/// A word such as `held_12` or `passed_13` that names one change. It stands in the change's statement, and in the row,
/// column or index that the change makes, so the change can be followed through ledger, server log and data.
using Mark = std::string;

/// Each is new in this process.
Mark newHeldMark();
Mark newPassedMark();

/// Whether its change needs a receipt.
bool isHeld(const Mark& mark);

std::set<Mark> marksIn(std::string_view text);

} // namespace countersign::faults
