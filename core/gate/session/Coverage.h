#pragma once

#include "config/StandingRule.h"
#include "session/Planner.h"

namespace countersign::session {

/// The standing rules that a held unit would draw on, cascades and triggers included. Empty unless they cover all
/// that its text asks for, and it does nothing but change rows.
std::vector<config::StandingRule> rulesCovering(const Batch& batch, const Plan& plan, const catalog::Snapshot& snapshot,
                                                std::span<const config::StandingRule> rules);

/// The first of the rules that permits this, or null. `relation` is qualified, and quoted where SQL needs it.
const config::StandingRule* ruleFor(std::span<const config::StandingRule> rules, std::string_view relation,
                                    model::RowAction action);

} // namespace countersign::session
