#include "access/verdict/Doubts.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::access {
namespace {

/// A log that no persona reads, and that nothing depends on, does not.
bool mattersToPersonas(const Case& facts, const NodeKey& table)
{
    return facts.rules().tables.contains(table.name) || facts.after.survey.readable.contains(table.name) ||
           std::ranges::any_of(facts.after.schema.graph.nodes(), [&](const auto& entry) {
               return entry.second.uses.contains(table) && entry.first != table && entry.second.code.written.empty() &&
                      (entry.second.holdsRows() || entry.second.form == GraphNode::Form::Callable);
           });
}

bool onlyHandsOver(const Case& facts, const NodeKey& key)
{
    return std::ranges::any_of(
        facts.missing, [&](const twin::Missing& missing) { return missing.handOvers.contains(key.name.text()); });
}

} // namespace

bool isOpenedWider(const Case& facts, const NodeKey& key)
{
    const auto before = facts.before.survey.relations.find(key.name);
    if (key.kind != NodeKey::Kind::Relation || before == facts.before.survey.relations.end()) {
        return false;
    }
    return std::ranges::any_of(facts.after.survey.relations.at(key.name).tallies, [&](const auto& entry) {
        return entry.second.isOpen && !before->second.tallies.at(entry.first).isOpen;
    });
}

void doubtSideEffects(const Case& facts, Opinion& opinion, const Name& name, const RelationSurvey& relation)
{
    const bool isWritten = std::ranges::any_of(relation.tallies, [](const auto& entry) {
        return entry.first.second != model::Operation::Select && (entry.second.isOpen || !entry.second.reached.empty());
    });
    if (!isWritten || facts.isStanding) {
        return;
    }
    const auto earlier = facts.before.schema.passagesOf(facts.before.schema.graph.closureOf({{.name = name}}));
    for (const auto& hook : facts.after.schema.passagesOf(facts.after.schema.graph.computationOf({{.name = name}}))) {
        if (hook.kind != Clause::Kind::Trigger && hook.kind != Clause::Kind::Rule) {
            continue;
        }
        const auto code = readCode(hook.text);
        auto called = facts.after.schema.graph.namedBy(code);
        std::erase_if(called, [](const NodeKey& key) { return key.kind != NodeKey::Kind::Routine; });
        bool isChanged = !earlier.contains(hook);
        std::optional<Name> handOver;
        bool isElevated = hook.kind == Clause::Kind::Rule;
        auto written = isElevated ? code.written : std::set<std::string>();
        for (const auto& key : facts.after.schema.graph.computationOf(called)) {
            const auto& node = *facts.after.schema.graph.find(key);
            isChanged = isChanged || isMeaningChanged(key, facts.before.schema.graph, facts.after.schema.graph);
            isElevated = isElevated || node.isDefiner;
            written.insert(node.code.written.begin(), node.code.written.end());
            if (onlyHandsOver(facts, key)) {
                handOver = key.name;
            }
        }
        if (isChanged && handOver) {
            opinion.addGap(fmt::format("Whoever sets it off, {} hands work to {}, and the twin cannot show what comes "
                                       "of that.",
                                       hook.title, handOver->text()),
                           name);
        }
        const bool isNew = isChanged || isOpenedWider(facts, {.name = name});
        for (const auto& target : facts.after.schema.graph.namedBy({.words = written})) {
            if (isNew && isElevated && target.kind == NodeKey::Kind::Relation && mattersToPersonas(facts, target)) {
                opinion.addGap(fmt::format("On behalf of whoever sets it off, {} writes to {} with an owner's rights.",
                                           hook.title, target.name.text()),
                               name);
            }
        }
    }
}

} // namespace countersign::access
