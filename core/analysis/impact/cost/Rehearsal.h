#pragma once

#include "impact/cost/Observer.h"
#include "schema/Diff.h"

namespace countersign::twin {
class Twin;
}

namespace countersign::impact {

/// A statement that ran on the clone.
struct RehearsedStep {
    std::string sql;
    /// Transaction control, which goes straight to the clone's backend.
    bool isControl = false;
};

struct Rehearsal {
    /// False where a statement's effect on the schema is missing from the rest.
    bool isComplete = false;
    schema::Diff diff;
    Footprint footprint;
    std::optional<model::RehearsalFailure> failure;
    std::vector<std::string> notes;
    /// Absent where the execution cannot be held to the rest.
    std::optional<model::SchemaTerms> terms;
    /// What took the clone from where the client's transaction stands to its end. Absent where nothing was rehearsed.
    std::optional<std::vector<RehearsedStep>> steps;
    /// Why the target may end up otherwise than the clone did, in sentences.
    std::vector<std::string> doubts;
};

/// Runs the request on a clone of the twin, after what its open transaction has already changed. `twin` may be null.
/// Throws nothing: what kept it from its work is in the notes.
Rehearsal rehearse(const std::vector<Line>& lines, const model::Request& request, const classify::Context& context,
                   twin::Twin* twin, const std::stop_token& stop);

} // namespace countersign::impact
