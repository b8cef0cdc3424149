#pragma once

#include "access/scope/Scope.h"
#include "profile/Profile.h"

/// A baseline only ever forbids, so it cannot excuse a leak.
namespace countersign::access {

/// `target` must be the target itself, since a twin has other superusers.
const profile::Profile& profileOfTarget(postgres::Backend& target);

/// Closes each of the platform's relations for which the operator has stated nothing.
void addBaseline(Rules& rules, const profile::Baseline& baseline, const Graph& graph);

/// Whether addBaseline made it.
inline bool isBaseline(const TableRule& rule)
{
    return rule.line == 0;
}

/// For the check of a whole target: takes out the plumbing that has no rule, and returns its names. A change to it is
/// still tried like any other.
std::set<std::string> leaveOutPlumbing(Scope& scope, const Rules& rules, const profile::Baseline& baseline);

/// Takes out the advice that only the platform could follow.
void leaveOutPlatformAdvice(std::vector<model::Finding>& advice, const profile::Baseline& baseline);

} // namespace countersign::access
