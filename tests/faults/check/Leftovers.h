#pragma once

#include "faults/rig/Rig.h"

namespace countersign::faults {

/// A sentence for each thing that is still there.
using Leftovers = std::vector<std::string>;

/// For a gate that runs and has no agents: runs that have not ended, and locks that it still holds on the target.
Leftovers leftByAgents(const Rig& rig);

/// Once gate and console have ended: their descendants, their sessions on the target, and the ledger's lock.
Leftovers leftRunning(const Rig& rig);

/// Once the gate has been stopped in good order: twins, their shared memory, half-written files and the control socket.
Leftovers leftLying(const Rig& rig);

/// Things take a moment to go, so this looks until it finds nothing or its patience ends.
Leftovers lasting(Leftovers (*look)(const Rig&), const Rig& rig);

} // namespace countersign::faults
