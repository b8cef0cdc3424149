#pragma once

#include "twin/Twin.h"

namespace countersign::twin {

struct Readiness {
    /// Absent while it is still being built, or busy.
    std::optional<bool> isReady;
    /// What is missing, and how to get it.
    std::string note;
};

/// Whether the twin hands out a clone of the target as it stands. Waits up to half a minute.
Readiness tryOut(Twin& twin, const std::stop_token& stop = {});

} // namespace countersign::twin
