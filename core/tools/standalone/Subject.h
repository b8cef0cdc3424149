#pragma once

#include "review/Review.h"

namespace countersign::standalone {

/// The statements, classified as they would be in a session of this backend, which is inside a transaction block.
/// Throws SyntaxError.
review::Subject subjectOf(const std::string& sql, postgres::Backend& backend);

} // namespace countersign::standalone
