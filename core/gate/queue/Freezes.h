#pragma once

#include "model/Act.h"
#include "model/StandingFreeze.h"

#include <filesystem>

namespace countersign::queue {

/// The freezes that stand: at most one for all agents, and one for each. The ledger's signed acts are their only
/// record, so no crash can part a freeze from its signature.
class Freezes {
public:
    /// Replays that ledger: every freeze, and the liftings that verify. Throws ledger::LedgerError.
    explicit Freezes(const std::filesystem::path& ledger);

    /// A freeze replaces an earlier one of the same agents. Acts of other kinds change nothing.
    void apply(const model::Act& act, const std::string& approver);

    /// Oldest first.
    [[nodiscard]] const std::vector<model::StandingFreeze>& standing() const { return m_standing; }
    [[nodiscard]] bool canLift(const model::Unfreeze& deed) const;
    /// `alice froze all agents: REASON`, or nothing if the agent is free.
    [[nodiscard]] std::optional<std::string> whyFrozen(const std::string& agent) const;

private:
    std::vector<model::StandingFreeze> m_standing;
};

/// `all agents` or `agent NAME`
std::string frozenParty(const std::string& agent);

} // namespace countersign::queue
