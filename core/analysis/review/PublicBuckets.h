#pragma once

#include "review/Review.h"

namespace countersign::review {

/// Adds a gap for each statement that may make a bucket public, which says what everyone could then read. No rule can
/// vouch for that, since row security is not asked. `target` must be inside a transaction, and is only read.
void notePublicBuckets(model::Access& access, const Subject& subject, postgres::Backend& target);

} // namespace countersign::review
