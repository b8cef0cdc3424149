#pragma once

#include "access/scope/Graph.h"

namespace countersign::access {

/// SQL that hangs on a relation.
struct Clause {
    enum class Kind { Policy, View, Rule, Trigger };

    Kind kind = Kind::Policy;
    std::string name;
    std::string text;
    /// Of a policy: its one operation, unless it is for all, and the roles that it applies to.
    std::optional<model::Operation> operation;
    bool isPermissive = false;
    std::set<std::string> roles;

    bool operator==(const Clause&) const = default;
};

struct Outline {
    std::set<std::string> columns;
    std::vector<Clause> clauses;
};

/// Of those relations among the keys that exist. The backend must search only pg_catalog.
std::map<Name, Outline> readOutlines(postgres::Backend& backend, const NodeKeys& keys);

} // namespace countersign::access
