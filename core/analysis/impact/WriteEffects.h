#pragma once

#include "impact/Effects.h"
#include "impact/Write.h"

namespace countersign::impact {

/// Counts and samples the writes of one statement, and follows their foreign keys. `objects` are the qualified names
/// that the classifier found in it.
Effects examineWrites(sql::Node statement, const std::vector<Write>& writes, const Bindings& bindings,
                      const std::vector<std::string>& objects, const Examination& examination);

} // namespace countersign::impact
