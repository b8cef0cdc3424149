#include "access/scope/Baseline.h"

namespace countersign::access {

const profile::Profile& profileOfTarget(postgres::Backend& target)
{
    return profile::detect([&](const std::string& role) {
        constexpr auto query = "select from pg_catalog.pg_roles where rolsuper and rolname operator(pg_catalog.=) $1";
        return !target.query(query, {role}).rows.empty();
    });
}

void addBaseline(Rules& rules, const profile::Baseline& baseline, const Graph& graph)
{
    for (const auto& [key, node] : graph.nodes()) {
        if (node.holdsRows() && baseline.schemas.contains(key.name.schema) &&
            !baseline.configurable.contains(key.name.text()) && !baseline.plumbing.contains(key.name.text())) {
            rules.tables.try_emplace(key.name);
        }
    }
}

std::set<std::string> leaveOutPlumbing(Scope& scope, const Rules& rules, const profile::Baseline& baseline)
{
    std::set<std::string> names;
    const auto leavesOut = [&](const Name& name) {
        if (!baseline.plumbing.contains(name.text()) || rules.tables.contains(name) || rules.functions.contains(name)) {
            return false;
        }
        names.insert(name.text());
        return true;
    };
    std::erase_if(scope.relations, leavesOut);
    std::erase_if(scope.routines, [&](const NodeKey& key) { return leavesOut(key.name); });
    return names;
}

void leaveOutPlatformAdvice(std::vector<model::Finding>& advice, const profile::Baseline& baseline)
{
    static const std::set<std::string> forOwners{"duplicate_index", "mutable_search_path", "no_primary_key",
                                                 "rls_without_policy", "unindexed_foreign_key"};
    std::erase_if(advice, [&](const model::Finding& finding) {
        const auto name = finding.relation.value_or("");
        return baseline.plumbing.contains(name) || (baseline.schemas.contains(name.substr(0, name.find('.'))) &&
                                                    finding.lint && forOwners.contains(finding.lint->name));
    });
}

} // namespace countersign::access
