#pragma once

#include "access/scope/Graph.h"

namespace countersign::access {

/// What a check looks at.
struct Scope {
    /// The tables and views whose access may differ, those that the change drops included.
    std::set<Name> relations;
    /// The affected routines that run with their owner's rights or have a rule.
    NodeKeys routines;
    /// All of those, and what they and their rules use.
    NodeKeys inPlay;
    /// What the change itself creates, alters or drops.
    NodeKeys changed;
};

/// Both graphs must be of one database. `widenedRoles` gained or lost powers that the graphs do not show.
Scope scopeOfChange(const Graph& before, const Graph& after, const Rules& rules,
                    const std::set<std::string>& widenedRoles);

Scope scopeOfAll(const Graph& graph, const Rules& rules);

/// The conditions of a relation's rule, read as one piece. Empty where it has none.
Code codeOfRule(const Rules& rules, const Name& relation);

/// The relation, and all that it and its rule use.
NodeKeys groundsOf(const Name& relation, const Graph& graph, const Rules& rules);

} // namespace countersign::access
