#pragma once

#include "control/Separation.h"
#include "doctor/Report.h"

namespace countersign::doctor {

/// The names of this process's groups, and of those that its user gets at the next login.
std::set<std::string> ownGroups();

/// Whether this user can get at the gate's files, as it is or by becoming root.
Section examineReach(const model::Installation& installation, const control::Separation& separation,
                     const std::set<std::string>& groups);

} // namespace countersign::doctor
