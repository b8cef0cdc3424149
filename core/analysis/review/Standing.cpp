#include "review/Standing.h"

#include "catalog/Snapshot.h"
#include "sql/Scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace countersign::review {
namespace {

bool haveSameEffects(const model::Statement& approved, const model::Statement& fresh)
{
    return approved.statementClass == fresh.statementClass && approved.reasons == fresh.reasons &&
           approved.objects == fresh.objects && approved.resolvedSql == fresh.resolvedSql;
}

std::set<std::pair<std::string, model::RowAction>> changedRelations(const model::Impact& impact)
{
    std::set<std::pair<std::string, model::RowAction>> relations;
    for (const auto& change : impact.rows) {
        relations.emplace(change.relation, change.action);
    }
    return relations;
}

bool haveSameRehearsal(const model::Impact& approved, const model::Impact& fresh)
{
    return fresh.isRehearsed == approved.isRehearsed && approved.terms == fresh.terms &&
           approved.schemaChanges == fresh.schemaChanges && approved.rewrites == fresh.rewrites &&
           approved.failure.has_value() == fresh.failure.has_value();
}

bool hasFurtherFaults(const model::Access& approved, const model::Access& fresh)
{
    const auto faultsOf = [](const model::Access& access) {
        std::set<std::tuple<model::FindingKind, model::Value, model::Value, std::optional<model::Operation>>> faults;
        for (const auto& finding : access.findings) {
            if (finding.kind == model::FindingKind::Leak || finding.kind == model::FindingKind::Lockout) {
                faults.emplace(finding.kind, finding.relation, finding.persona, finding.operation);
            }
        }
        return faults;
    };
    return !std::ranges::includes(faultsOf(approved), faultsOf(fresh));
}

} // namespace

std::string identifyObjects(const std::vector<model::Statement>& statements, const classify::Context& context)
{
    std::set<std::string_view> names;
    for (const auto& statement : statements) {
        names.insert(statement.objects.begin(), statement.objects.end());
    }
    std::string identities;
    for (const auto name : names) {
        const auto parts = sql::scan(name);
        const auto* relation =
            parts.size() == 3 ? context.snapshot->findRelation({parts[0].value(), parts[2].value()}, context.searchPath)
                              : nullptr;
        identities += fmt::format("{}={}\n", name, relation != nullptr ? relation->oid : 0);
    }
    return identities;
}

std::optional<std::string> firstDifference(const model::Request& approved, const model::Request& fresh)
{
    const auto& before = approved.evidence.impact;
    const auto& now = fresh.evidence.impact;
    if (approved.objectsFingerprint != fresh.objectsFingerprint) {
        return "its names now mean other objects";
    }
    if (approved.runsAlone != fresh.runsAlone ||
        !std::ranges::equal(approved.statements, fresh.statements, haveSameEffects)) {
        return "it would now have other effects";
    }
    if (changedRelations(before) != changedRelations(now) || (before.rowsAreComplete && !now.rowsAreComplete)) {
        return "it would now change the rows of other relations";
    }
    if ((before.isRehearsed || before.terms) && !haveSameRehearsal(before, now)) {
        return now.isRehearsed || now.terms ? "it would now make another schema change"
                                            : "it could not be rehearsed again";
    }
    if (approved.evidence.access.verdict != fresh.evidence.access.verdict) {
        return "its access verdict is now another";
    }
    if (hasFurtherFaults(approved.evidence.access, fresh.evidence.access)) {
        return "it would now break access rules in ways that were not approved";
    }
    return std::nullopt;
}

} // namespace countersign::review
