#pragma once

#include "twin/Cluster.h"

namespace countersign::twin {

struct Restored {
    std::vector<Missing> missing;
    bool hasEventTriggers = false;
};

/// Runs the blueprint's dump in an empty database, and goes on past what fails. Throws std::runtime_error at a stop.
///
/// Creating a table or an index can call the target's functions, so a confined login does that. The superuser runs
/// only statements that evaluate nothing.
Restored restore(const Blueprint& blueprint, Cluster& cluster, const std::string& database,
                 const std::stop_token& stop);

} // namespace countersign::twin
