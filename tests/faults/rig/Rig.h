#pragma once

#include "faults/rig/CommitTrap.h"
#include "faults/rig/ConsoleProcess.h"
#include "faults/rig/GateProcess.h"
#include "faults/rig/Target.h"

namespace countersign::faults {

/// All that faults strike:  agents ─ agentRelay ─ gate ─ targetRelay ─ target, and the console.
/// The gate and the console start out stopped.
struct Rig {
    Rig();
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;
    ~Rig();

    [[nodiscard]] std::string agentUrl(int number) const;

    /// Copies the ledger, the configuration and all logs into a folder that exists.
    void saveEvidence(const std::filesystem::path& folder) const;

    /// Its path is short enough to hold a twin's socket.
    os::TemporaryDirectory scratch{"countersign-faults", "/tmp"};
    Target target;
    CommitTrap trap;
    Relay targetRelay{std::uint16_t{0}, target.port(), trap.tap()};
    GateProcess gate{Target::urlThrough(targetRelay.port()), scratch.path()};
    Relay agentRelay{std::uint16_t{0}, gate.site().port()};
    ConsoleProcess console{gate.site().socket()};
    /// The twins' servers that were seen running.
    std::vector<Postmaster> twins;
};

} // namespace countersign::faults
