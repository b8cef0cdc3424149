#pragma once

#include "access/verdict/Case.h"

namespace countersign::access {

/// What a passage depends on that the personas and generated rows did not vary. Each is a predicate, such as
/// `reads the setting app.debug, which no persona sets`.
std::vector<std::string> hingesOf(const Passage& passage, const Case& facts);

} // namespace countersign::access
