#pragma once

#include "model/Access.h"
#include "postgres/Backend.h"

#include <set>

namespace countersign::access {

/// All that the advisors find in the catalog, the gravest first. It only reads, so it may run on a target.
/// `roles` are those of the personas; what PUBLIC can reach counts too. Throws QueryError or ConnectionError.
std::vector<model::Finding> advise(postgres::Backend& backend, const std::set<std::string>& roles);

/// The advice of `after` that `before` does not have.
std::vector<model::Finding> introducedAdvice(const std::vector<model::Finding>& before,
                                             std::vector<model::Finding> after);

} // namespace countersign::access
