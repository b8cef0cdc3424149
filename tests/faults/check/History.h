#pragma once

#include "faults/load/Testimony.h"
#include "ledger/Event.h"

#include <filesystem>

namespace countersign::postgres {
class Backend;
}

namespace countersign::faults {

/// All that is known of a run once it is over. The target's part owes nothing to the gate.
struct History {
    /// Each time that the target's log has a change begin to run.
    std::multiset<Mark> executions;
    /// Each time that its data has the effect of one.
    std::multiset<Mark> commits;

    std::vector<ledger::Event> ledger;
    /// What verifying the ledger found.
    std::optional<std::string> ledgerFault;

    Testimony testimony;
    /// A sentence for each.
    std::vector<std::string> leftovers;
};

std::multiset<Mark> executionsIn(std::string_view serverLog);
std::multiset<Mark> commitsIn(postgres::Backend& target);
void readLedger(const std::filesystem::path& file, History& history);

} // namespace countersign::faults
