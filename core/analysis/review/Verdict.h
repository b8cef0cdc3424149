#pragma once

#include "impact/cost/Rehearsal.h"
#include "review/Review.h"

namespace countersign::review {

/// What a request came to on the twin.
struct Rehearsed {
    std::vector<impact::Line> lines;
    /// Absent where no statement needed the twin, or the review did not get that far.
    std::optional<impact::Rehearsal> rehearsal;
};

/// The access verdict under the rules as they now are. A change holds only if the twin ran all of it as the target
/// will. Throws nothing.
model::Access judgeAccess(const Subject& subject, const Rehearsed& rehearsed, const std::stop_token& stop);

} // namespace countersign::review
