#pragma once

#include "access/draft/SessionValues.h"

namespace countersign::access::draft {

/// What the role's policies and their helpers read of the session, each with the columns that it is compared with.
std::map<SessionInput, std::vector<Identity>> inputsOfPolicies(const std::string& role, Source& source);

} // namespace countersign::access::draft
