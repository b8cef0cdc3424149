#pragma once

#include "faults/check/History.h"

namespace countersign::faults {

/// As docs/faults.md numbers them.
enum class Invariant { OnlyWithAReceipt = 1, TrueOutcomes, TrueAnswers, NothingLeftBehind };

struct Violation {
    Invariant invariant;
    std::string what;
};

std::vector<Violation> violationsIn(const History& history);

} // namespace countersign::faults
