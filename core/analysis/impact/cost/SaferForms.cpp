#include "impact/Syntax.h"
#include "impact/cost/Cautions.h"
#include "impact/cost/Locks.h"
#include "impact/cost/RowDemands.h"
#include "sql/Options.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::impact {

namespace {

using Advice = std::vector<std::string_view>;

void adviseOnConstraint(sql::Node constraint, Advice& advice)
{
    const auto type = constraint["contype"].text();
    if ((type == "CONSTR_CHECK" || type == "CONSTR_FOREIGN") && !constraint["skip_validation"].flag()) {
        advice.emplace_back("Add the constraint as NOT VALID, then VALIDATE CONSTRAINT in a later transaction: the "
                            "scan then blocks neither reads nor writes.");
    } else if ((type == "CONSTR_UNIQUE" || type == "CONSTR_PRIMARY") && !constraint["indexname"]) {
        advice.emplace_back("CREATE UNIQUE INDEX CONCURRENTLY first, then add the constraint USING INDEX: the build "
                            "then blocks neither reads nor writes.");
    }
}

Advice adviseOnAlteration(sql::Node statement, const model::Impact& impact)
{
    const auto mayInvolve = [&impact](model::WorkKind kind) {
        return !impact.isRehearsed || std::ranges::count(impact.work, kind, &model::Work::kind) > 0;
    };
    Advice advice;
    for (const auto command : statement["cmds"]) {
        const auto type = command["subtype"].text();
        if (type == "AT_AddConstraint") {
            adviseOnConstraint(command["def"], advice);
        } else if (type == "AT_AddColumn" && isRequiredAndUnfilled(command["def"])) {
            advice.emplace_back("In place of a NOT NULL column without a default, give it one, or fill it before SET "
                                "NOT NULL.");
        } else if (type == "AT_SetNotNull" && mayInvolve(model::WorkKind::Scan)) {
            advice.emplace_back("First add CHECK (column IS NOT NULL) NOT VALID and validate it in a later "
                                "transaction: SET NOT NULL then needs no scan.");
        } else if (type == "AT_DetachPartition" && !command["def"]["concurrent"].flag()) {
            advice.emplace_back("DETACH PARTITION CONCURRENTLY blocks neither reads nor writes of the parent, where "
                                "that has no default partition.");
        }
    }
    return advice;
}

Advice adviseOn(sql::Node statement, const model::Impact& impact)
{
    if (statement["concurrent"].flag()) {
        return {};
    }
    if (statement.is("IndexStmt")) {
        return {"CREATE INDEX CONCURRENTLY, outside a transaction, builds the index without blocking writes."};
    }
    if (statement.is("ReindexStmt") && !sql::isOptionOn(statement["params"], "concurrently")) {
        return {"REINDEX CONCURRENTLY, outside a transaction, rebuilds without blocking reads or writes."};
    }
    if (statement["removeType"].text() == "OBJECT_INDEX") {
        return {"DROP INDEX CONCURRENTLY, outside a transaction, blocks neither reads nor writes of the table."};
    }
    if (statement.is("RefreshMatViewStmt") && !statement["skipData"].flag()) {
        return {"REFRESH MATERIALIZED VIEW CONCURRENTLY lets reads go on. It needs a unique index on the view."};
    }
    return statement.is("AlterTableStmt") ? adviseOnAlteration(statement, impact) : Advice();
}

/// A table that the request itself makes has neither rows nor users.
bool appliesToTarget(sql::Node statement, Relations& relations)
{
    if (!statement["relation"]) {
        return true;
    }
    const auto* relation = relations.find(relationName(statement["relation"]));
    // The server builds no index concurrently on a partitioned table.
    return relation != nullptr && !(statement.is("IndexStmt") && relation->kind == Relation::Kind::Partitioned);
}

bool setsLockTimeout(const std::vector<Line>& lines, const model::Request& request)
{
    const auto setting = request.settings.find("lock_timeout");
    return (setting != request.settings.end() && setting->second != "0") ||
           std::ranges::any_of(lines, [](const Line& line) {
               return std::ranges::count(line.classification.settings, "lock_timeout") > 0 ||
                      line.tree()["nowait"].flag();
           });
}

} // namespace

std::vector<model::Caution> findSaferForms(const std::vector<Line>& lines, const model::Request& request,
                                           const model::Impact& impact, Relations& relations)
{
    std::vector<model::Caution> cautions;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const auto tree = lines[index].tree();
        for (const auto message : adviseOn(tree, impact)) {
            if (std::ranges::count(cautions, message, &model::Caution::message) == 0 &&
                appliesToTarget(tree, relations)) {
                cautions.push_back({model::CautionKind::SaferForm, index, std::string(message)});
            }
        }
    }
    const auto blocking = std::ranges::find_if(
        impact.locks, [](const model::Lock& lock) { return lockModeNamed(lock.mode) >= LockMode::Share; });
    if (blocking != impact.locks.end() && !request.runsAlone && !setsLockTimeout(lines, request)) {
        cautions.push_back({.kind = model::CautionKind::SaferForm,
                            .message = fmt::format("While it waits for its lock on {}, others queue behind it. A short "
                                                   "lock_timeout, set first, makes it give up sooner.",
                                                   blocking->relation)});
    }
    return cautions;
}

} // namespace countersign::impact
