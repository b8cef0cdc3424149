#pragma once

#include "model/Access.h"

namespace countersign::session {

/// The first findings with their witnesses, as the detail of an error. Its length is bounded.
std::string describeFindings(const std::vector<model::Finding>& findings);

} // namespace countersign::session
