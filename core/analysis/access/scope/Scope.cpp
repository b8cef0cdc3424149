#include "access/scope/Scope.h"

#include <algorithm>

namespace countersign::access {
namespace {

constexpr std::string_view columnPlaceholder = ":me.";

std::string conditionsOfRule(const Rules& rules, const Name& relation)
{
    std::string text;
    if (const auto rule = rules.tables.find(relation); rule != rules.tables.end()) {
        for (const auto& [who, grant] : rule->second.grants) {
            text += grant.rows + "\n;" + grant.becomes.value_or("") + "\n;";
        }
    }
    return text;
}

NodeKeys namedByRule(const Name& relation, const Graph& graph, const Rules& rules)
{
    const auto text = conditionsOfRule(rules, relation);
    auto named = graph.namedBy(readCode(text));
    for (const auto& persona : rules.personas) {
        if (persona.identity && text.find(columnPlaceholder) != std::string::npos) {
            named.insert({.name = persona.identity->table});
        }
    }
    return named;
}

NodeKeys differences(const Graph& before, const Graph& after)
{
    NodeKeys changed;
    for (const auto& [one, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
        for (const auto& [key, node] : one->nodes()) {
            const auto* const counterpart = other->find(key);
            if (counterpart == nullptr || counterpart->digest != node.digest) {
                changed.insert(key);
            }
        }
    }
    return changed;
}

/// `changed`, and all that uses it at any remove.
NodeKeys dependentsOf(NodeKeys changed, const Graph& graph, const Rules& rules)
{
    std::multimap<NodeKey, NodeKey> users;
    const bool isAnyChanged = !changed.empty();
    for (const auto& [key, node] : graph.nodes()) {
        for (const auto& used : node.uses) {
            users.emplace(used, key);
        }
        if (isAnyChanged && node.code.isDynamic && node.form == GraphNode::Form::Callable) {
            changed.insert(key);
        }
    }
    for (std::vector<NodeKey> pending(changed.begin(), changed.end()); !pending.empty();) {
        auto [user, end] = users.equal_range(pending.back());
        pending.pop_back();
        for (; user != end; ++user) {
            if (changed.insert(user->second).second) {
                pending.push_back(user->second);
            }
        }
    }
    NodeKeys byRule;
    for (const auto& [name, rule] : rules.tables) {
        if (std::ranges::any_of(namedByRule(name, graph, rules),
                                [&](const auto& key) { return changed.contains(key); })) {
            byRule.insert({.name = name});
        }
    }
    changed.merge(byRule);
    return changed;
}

/// Whether the persona's own role differs, or the people whose columns its sessions carry.
bool isAltered(const Persona& persona, const NodeKeys& affected)
{
    const auto takesColumn = [](const std::string& text) { return text.find(columnPlaceholder) != std::string::npos; };
    const bool carriesColumns =
        takesColumn(persona.claims) ||
        std::ranges::any_of(persona.settings, [&](const auto& setting) { return takesColumn(setting.second); });
    return affected.contains(NodeKey::ofRole(persona.role)) ||
           (carriesColumns && persona.identity && affected.contains({.name = persona.identity->table}));
}

void include(Scope& scope, const Graph& graph, const Rules& rules, const std::function<bool(const NodeKey&)>& isWanted)
{
    NodeKeys roots;
    for (const auto& [key, node] : graph.nodes()) {
        if (!isWanted(key)) {
            continue;
        }
        if (node.holdsRows()) {
            scope.relations.insert(key.name);
            roots.insert(key);
            roots.merge(namedByRule(key.name, graph, rules));
        } else if (node.form == GraphNode::Form::Callable && (node.isDefiner || rules.functions.contains(key.name))) {
            scope.routines.insert(key);
            roots.insert(key);
        }
    }
    scope.inPlay.merge(graph.closureOf(std::move(roots)));
}

} // namespace

Scope scopeOfChange(const Graph& before, const Graph& after, const Rules& rules,
                    const std::set<std::string>& widenedRoles)
{
    Scope scope{.changed = differences(before, after)};
    for (const auto& role : widenedRoles) {
        scope.changed.insert(NodeKey::ofRole(role));
    }
    auto affected = dependentsOf(scope.changed, before, rules);
    affected.merge(dependentsOf(scope.changed, after, rules));
    // Nothing records where a routine's body relies on a cast.
    const bool affectsAll =
        std::ranges::any_of(scope.changed, [](const NodeKey& key) { return key.kind == NodeKey::Kind::Cast; }) ||
        std::ranges::any_of(rules.personas, [&](const Persona& persona) { return isAltered(persona, affected); });
    for (const auto* const graph : {&before, &after}) {
        include(scope, *graph, rules, [&](const NodeKey& key) { return affectsAll || affected.contains(key); });
    }
    return scope;
}

Scope scopeOfAll(const Graph& graph, const Rules& rules)
{
    Scope scope;
    include(scope, graph, rules, [](const NodeKey&) { return true; });
    return scope;
}

Code codeOfRule(const Rules& rules, const Name& relation)
{
    return readCode(conditionsOfRule(rules, relation));
}

NodeKeys groundsOf(const Name& relation, const Graph& graph, const Rules& rules)
{
    auto roots = namedByRule(relation, graph, rules);
    roots.insert({.name = relation});
    return graph.closureOf(std::move(roots));
}

} // namespace countersign::access
