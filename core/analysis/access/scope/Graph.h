#pragma once

#include "access/rules/Rules.h"
#include "access/scope/Code.h"
#include "postgres/Backend.h"

#include <functional>

namespace countersign::access {

/// Names an object in the same way before and after a change.
struct NodeKey {
    enum class Kind : char { Relation = 'r', Routine = 'f', Type = 't', Operator = 'o', Cast = 'c', Role = 'u' };

    Kind kind = Kind::Relation;
    Name name;
    /// The types that a routine or an operator takes.
    std::string arguments;

    static NodeKey ofRole(const std::string& role) { return {Kind::Role, {"", role}, ""}; }

    auto operator<=>(const NodeKey&) const = default;
};

using NodeKeys = std::set<NodeKey>;

struct GraphNode {
    enum class Form { Table, View, MaterializedView, ForeignTable, Callable, TriggerFunction, Other };

    Form form = Form::Other;
    /// Of all about it that bears on access.
    std::string digest;
    /// Of what a view, routine, operator or cast computes, or of a role's settings. Otherwise empty.
    std::string meaning;
    std::string body;
    Code code;
    bool isDefiner = false;
    bool isImmutable = false;
    NodeKeys uses;

    /// Whether a persona could read or write it.
    [[nodiscard]] bool holdsRows() const { return form <= Form::ForeignTable; }
};

/// What depends on what in one database: by pg_depend, and by the names in the bodies of routines.
class Graph {
public:
    /// The backend must search only pg_catalog.
    explicit Graph(postgres::Backend& backend);

    [[nodiscard]] const std::map<NodeKey, GraphNode>& nodes() const { return m_nodes; }
    [[nodiscard]] const GraphNode* find(const NodeKey& key) const;
    [[nodiscard]] const GraphNode* relation(const Name& name) const { return find({.name = name}); }

    /// All that the code could mean by its names, whatever the search path.
    [[nodiscard]] NodeKeys namedBy(const Code& code) const;
    /// `roots`, and what they use at any remove.
    [[nodiscard]] NodeKeys closureOf(NodeKeys roots) const;
    /// The same, but it does not go on from tables: only what is run to compute the roots.
    [[nodiscard]] NodeKeys computationOf(NodeKeys roots) const;

private:
    [[nodiscard]] NodeKeys follow(NodeKeys roots, const std::function<bool(const GraphNode&)>& goesOn) const;

    std::map<NodeKey, GraphNode> m_nodes;
    std::multimap<std::string, NodeKey> m_byBareName;
};

/// Whether it is a view, routine or operator that is new, or computes something else than before.
bool isMeaningChanged(const NodeKey& key, const Graph& before, const Graph& after);

} // namespace countersign::access
