#pragma once

#include "access/rules/RulesFile.h"
#include "twin/Twin.h"

namespace countersign::access {

struct Change {
    /// How to ask the twin for the schema before the change.
    twin::CloneRequest before;
    /// Applies and commits the change. Returns why it could not, as a sentence.
    std::function<std::optional<std::string>(twin::Clone&)> apply;
    /// Rules that the agent proposes, in the file's format. They are offered, and never count.
    std::string proposedRules;
};

/// Tries the change as each persona. Throws nothing: what kept it from its work is a gap.
model::Access checkChange(const Change& change, const RulesFile& rules, twin::Twin& twin,
                          const std::stop_token& stop = {});

/// Tests the target as it stands, with the advice for the whole of it. Every fault is among the findings, and the
/// matrix has the same ability before and after. Throws nothing.
model::Access checkTarget(const RulesFile& rules, twin::Twin& twin, const std::stop_token& stop = {});

/// The advice alone, which needs no twin. `target` must be inside a transaction. Throws what it throws.
std::vector<model::Finding> adviseOnTarget(const RulesFile& rules, postgres::Backend& target);

} // namespace countersign::access
