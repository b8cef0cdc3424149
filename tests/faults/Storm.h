#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace countersign::faults {

struct Tally {
    int kills = 0;
    /// How often each kind was injected.
    std::map<std::string, std::size_t> faults;
    /// What the workload came to meanwhile.
    std::map<std::string, std::size_t> work;

    void add(const Tally& other);
    [[nodiscard]] std::string text() const;
};

struct StormReport {
    Tally tally;
    /// The violated invariants, and why the storm ended early if it did.
    std::vector<std::string> findings;
    /// A folder that is kept. Empty without findings.
    std::filesystem::path evidence;
};

/// Sets a crowd to work on a fresh rig. Injects each kind of fault once, and then faults at random until the gate has
/// been killed that often. Then ends everything, and checks the invariants.
StormReport runStorm(std::uint64_t seed, int kills);

} // namespace countersign::faults
