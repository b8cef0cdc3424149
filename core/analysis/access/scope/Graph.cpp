#include "access/scope/Graph.h"

#include "embedded/probe.h"
#include "twin/Clone.h"

#include <sstream>

namespace countersign::access {
namespace {

GraphNode::Form formOf(NodeKey::Kind kind, const std::string& letter)
{
    using enum GraphNode::Form;
    if (kind == NodeKey::Kind::Routine) {
        return letter == "t" ? TriggerFunction : Callable;
    }
    static const std::map<std::string, GraphNode::Form> forms{
        {"r", Table}, {"p", Table}, {"v", View}, {"m", MaterializedView}, {"f", ForeignTable}};
    const auto found = forms.find(letter);
    return kind == NodeKey::Kind::Relation && found != forms.end() ? found->second : Other;
}

} // namespace

Graph::Graph(postgres::Backend& backend)
{
    const auto result = backend.query(embedded::probe::objects, {std::string(twin::ownRolePrefix)});
    std::map<std::string, NodeKey> keys;
    for (const auto& row : result.rows) {
        const NodeKey key{static_cast<NodeKey::Kind>(row[0]->front()), {*row[1], *row[2]}, *row[3]};
        keys.emplace(*row[0], key);
        m_byBareName.emplace(key.name.name, key);
        m_nodes[key] = {.form = formOf(key.kind, *row[4]),
                        .digest = *row[5],
                        .meaning = row[6].value_or(""),
                        .body = *row[7],
                        .code = readCode(*row[7]),
                        .isDefiner = row[8] == "t",
                        .isImmutable = row[10] == "t"};
    }
    for (const auto& row : result.rows) {
        auto& node = m_nodes.at(keys.at(*row[0]));
        node.uses = namedBy(node.code);
        if (node.code.isDynamic) {
            for (const auto& constant : node.code.constants) {
                node.uses.merge(namedBy(readCode(constant)));
            }
        }
        std::istringstream used(*row[9]);
        for (std::string id; used >> id;) {
            if (const auto found = keys.find(id); found != keys.end()) {
                node.uses.insert(found->second);
            }
        }
    }
}

const GraphNode* Graph::find(const NodeKey& key) const
{
    const auto found = m_nodes.find(key);
    return found == m_nodes.end() ? nullptr : &found->second;
}

NodeKeys Graph::namedBy(const Code& code) const
{
    using enum NodeKey::Kind;
    NodeKeys named;
    const auto add = [&](const std::set<std::string>& names, NodeKey::Kind one, NodeKey::Kind other) {
        for (const auto& name : names) {
            for (auto [entry, end] = m_byBareName.equal_range(name); entry != end; ++entry) {
                if (entry->second.kind == one || entry->second.kind == other) {
                    named.insert(entry->second);
                }
            }
        }
    };
    add(code.words, Relation, Type);
    add(code.calls, Routine, Operator);
    return named;
}

NodeKeys Graph::closureOf(NodeKeys roots) const
{
    return follow(std::move(roots), [](const GraphNode&) { return true; });
}

NodeKeys Graph::computationOf(NodeKeys roots) const
{
    return follow(std::move(roots), [](const GraphNode& node) { return node.form != GraphNode::Form::Table; });
}

NodeKeys Graph::follow(NodeKeys roots, const std::function<bool(const GraphNode&)>& goesOn) const
{
    for (std::vector<NodeKey> pending(roots.begin(), roots.end()); !pending.empty();) {
        const auto* const node = find(pending.back());
        pending.pop_back();
        if (node == nullptr || !goesOn(*node)) {
            continue;
        }
        for (const auto& used : node->uses) {
            if (roots.insert(used).second) {
                pending.push_back(used);
            }
        }
    }
    return roots;
}

bool isMeaningChanged(const NodeKey& key, const Graph& before, const Graph& after)
{
    const auto* const earlier = before.find(key);
    const auto* const later = after.find(key);
    return key.kind != NodeKey::Kind::Role && later != nullptr &&
           later->meaning != (earlier != nullptr ? earlier->meaning : "");
}

} // namespace countersign::access
