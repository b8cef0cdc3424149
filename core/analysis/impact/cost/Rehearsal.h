#pragma once

#include "impact/cost/Observer.h"
#include "schema/Diff.h"

namespace countersign::twin {
class Twin;
}

namespace countersign::impact {

struct Rehearsal {
    /// False where a statement's effect on the schema is missing from the rest.
    bool isComplete = false;
    schema::Diff diff;
    Footprint footprint;
    std::optional<model::RehearsalFailure> failure;
    std::vector<std::string> notes;
    /// Absent where the execution cannot be held to the rest.
    std::optional<model::SchemaTerms> terms;
};

/// Runs the request on a clone of the twin, after what its open transaction has already changed. `twin` may be null.
/// Throws nothing: what kept it from its work is in the notes.
Rehearsal rehearse(const std::vector<Line>& lines, const model::Request& request, const classify::Context& context,
                   twin::Twin* twin, const std::stop_token& stop);

} // namespace countersign::impact
