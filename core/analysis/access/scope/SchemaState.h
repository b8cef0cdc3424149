#pragma once

#include "access/scope/Outline.h"

#include <compare>

namespace countersign::access {

/// A policy, view, rule, trigger or routine body.
struct Passage {
    /// Such as `the policy notes_read on public.notes`.
    std::string title;
    std::string text;
    /// What it belongs to.
    NodeKey owner;
    /// Absent for a routine's body.
    std::optional<Clause::Kind> kind;

    auto operator<=>(const Passage&) const = default;
};

/// The schema on one side of a change.
struct SchemaState {
    Graph graph;
    /// Of the relations in play.
    std::map<Name, Outline> outlines;

    /// The SQL of these objects.
    [[nodiscard]] std::set<Passage> passagesOf(const NodeKeys& keys) const;
};

} // namespace countersign::access
