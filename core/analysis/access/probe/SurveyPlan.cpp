#include "access/probe/Survey.h"

#include <algorithm>

namespace countersign::access {
namespace {

StorePlan planStore(const profile::ObjectStore& store, const Rules& rules, const SchemaState& before,
                    const SchemaState& after)
{
    StorePlan plan{.store = &store};
    const Name objects{store.schema, store.objects};
    for (const auto* const state : {&before, &after}) {
        for (const auto& passage : state->passagesOf(groundsOf(objects, state->graph, rules))) {
            const bool isProjectsHelper = !passage.kind && passage.owner.name.schema != store.schema;
            if (isProjectsHelper || (passage.kind == Clause::Kind::Policy && passage.owner.name == objects)) {
                plan.read(passage.text);
            }
        }
    }
    if (const auto rule = rules.tables.find(objects); rule != rules.tables.end()) {
        for (const auto& [who, grant] : rule->second.grants) {
            plan.read(grant.rows + "\n;" + grant.becomes.value_or(""));
        }
    }
    return plan;
}

} // namespace

SurveyPlan planSurvey(const Rules& rules, const Scope& scope, const SchemaState& before, const SchemaState& after,
                      const std::optional<profile::ObjectStore>& store)
{
    SurveyPlan plan{rules, scope, {}, {}, {}, {}, store ? planStore(*store, rules, before, after) : StorePlan()};
    for (const auto& [name, outline] : after.outlines) {
        const auto earlier = before.outlines.find(name);
        auto& lasting = plan.lastingColumns[name] = outline.columns;
        if (earlier != before.outlines.end()) {
            std::erase_if(lasting, [&](const auto& column) { return !earlier->second.columns.contains(column); });
        }
    }
    for (const auto& [name, outline] : before.outlines) {
        plan.lastingColumns.try_emplace(name, outline.columns);
    }
    for (const auto* const state : {&before, &after}) {
        for (const auto& passage : state->passagesOf(scope.inPlay)) {
            auto code = readCode(passage.text);
            // A policy has no literal that does not matter, such as an interval or the key of a document.
            plan.constants.merge(passage.kind == Clause::Kind::Policy ? code.constants : code.compared);
            plan.mentioned.merge(code.words);
        }
    }
    if (plan.mentioned.contains("current_user") || plan.mentioned.contains("current_role")) {
        for (const auto& persona : rules.personas) {
            plan.constants.insert(persona.role);
        }
    }
    for (const auto& name : scope.relations) {
        plan.lastingColumns.try_emplace(name);
        auto code = codeOfRule(rules, name);
        plan.constants.merge(code.constants);
        plan.mentioned.merge(code.words);
    }
    for (const auto& key : scope.routines) {
        const auto isRedefined = [&](const NodeKey& used) { return isMeaningChanged(used, before.graph, after.graph); };
        if (before.graph.find(key) != nullptr && after.graph.find(key) != nullptr &&
            std::ranges::any_of(after.graph.computationOf({key}), isRedefined)) {
            plan.questioned.insert(key);
        }
    }
    return plan;
}

} // namespace countersign::access
