#include "access/verdict/Doubts.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::access {
namespace {

bool holdsAnyOf(const NodeKeys& keys, const std::set<std::string>& names)
{
    return std::ranges::any_of(keys, [&](const NodeKey& key) { return names.contains(key.name.text()); });
}

/// All that is run to say which rows a persona reaches, or should.
NodeKeys decidersOf(const Case& facts, const Name& name, const NodeKeys& grounds)
{
    const auto& schema = facts.after.schema;
    auto roots = schema.graph.namedBy(codeOfRule(facts.rules(), name));
    for (const auto& passage : schema.passagesOf(grounds)) {
        if (passage.kind == Clause::Kind::Policy || passage.kind == Clause::Kind::View) {
            roots.merge(schema.graph.namedBy(readCode(passage.text)));
        }
    }
    auto deciders = roots;
    // A table that is only read fires no trigger.
    std::erase_if(roots, [&](const NodeKey& key) {
        const auto* const node = schema.graph.find(key);
        return node == nullptr || node->form == GraphNode::Form::Table;
    });
    deciders.merge(schema.graph.computationOf(std::move(roots)));
    return deciders;
}

} // namespace

void doubtStandIn(const Case& facts, Opinion& opinion, const Name& name, const twin::Missing& extension)
{
    if (extension.answerers.contains(name.text())) {
        return;
    }
    const auto grounds = groundsOf(name, facts.after.schema.graph, facts.rules());
    if (!holdsAnyOf(grounds, extension.answerers) &&
        !(holdsAnyOf(grounds, extension.handOvers) &&
          holdsAnyOf(decidersOf(facts, name, grounds), extension.handOvers))) {
        return;
    }
    // What a persona is refused for want of an answer proves nothing.
    std::erase_if(opinion.access.findings, [&](const model::Finding& finding) {
        return finding.kind == model::FindingKind::Lockout && finding.relation == name.text();
    });
    opinion.addGap(fmt::format("{} could not be tested in full: it depends on what {} answers, and the twin has only "
                               "a stand-in for that.",
                               name.text(), extension.name),
                   name);
}

} // namespace countersign::access
