#pragma once

#include "model/Request.h"

#include <map>
#include <set>

namespace countersign::drift {

/// The faults and unknowns of a target that need no raising, and what has happened since that may have widened them.
struct KnownFaults {
    /// Adds what a check found, or a signed verdict listed.
    void learn(const model::Access& access);
    /// Notes a change that went around the gate.
    void suspect(const model::SchemaChange& change);

    /// A check of the whole target as the verdict on a change, to which the known faults are prior.
    [[nodiscard]] model::Access newsIn(model::Access found) const;
    /// The same, without unknowns: the review of a change through the gate has raised those.
    [[nodiscard]] model::Access faultsNewIn(model::Access found) const;

    /// How far each one reached.
    std::map<std::string, model::Ability> abilities;
    std::set<std::string> changedObjects;
    /// Something has changed that any policy may rely on, such as a function or a role.
    bool hasOtherGrounds = false;
};

} // namespace countersign::drift
