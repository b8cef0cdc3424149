#pragma once

#include "access/rules/RulesFile.h"
#include "postgres/Backend.h"

namespace countersign::access {

/// For each object a rule read off its policies and grants, and the agent's where `proposed` has one for it.
std::vector<model::RuleOffer> offerRules(const std::set<Name>& unruled, const std::vector<Persona>& personas,
                                         const RulesFile& file, const std::string& proposed,
                                         postgres::Backend& backend);

} // namespace countersign::access
