#pragma once

#include "config/Config.h"

namespace countersign::config {

class Section;

inline constexpr std::string_view bookkeepingRuleName = "migration_bookkeeping";

/// `known` has the targets, the agents and the rules that have been read so far.
StandingRule readStandingRule(const std::string& name, const Section& section, const Config& known);

/// The rules that apply to this agent on this target. Where two give a permission, the first is meant.
std::vector<StandingRule> standingRulesFor(const Config& config, const std::string& agent, const std::string& target);

} // namespace countersign::config
