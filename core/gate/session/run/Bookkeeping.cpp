#include "session/run/Bookkeeping.h"

#include "catalog/Snapshot.h"
#include "config/HistoryTables.h"

#include <algorithm>

namespace countersign::session {
namespace {

bool isInertHistoryTable(sql::Node name, const classify::Context& context, std::string_view homeSchema)
{
    const auto* table =
        context.snapshot->findRelation({name["schemaname"].text(), name["relname"].text()}, context.searchPath);
    if (table == nullptr || table->kind != catalog::RelationKind::Table || !table->triggers.empty() ||
        !table->rules.empty() || !table->referencedBy.empty() || !table->children.empty() || !table->parents.empty()) {
        return false;
    }
    return std::ranges::any_of(config::historyTables, [&](const config::HistoryTable& known) {
        return known.name == table->name && known.schemaGiven(homeSchema) == table->schema;
    });
}

} // namespace

bool onlyKeepsHistory(const Step& step, const classify::Context& context, std::string_view homeSchema)
{
    const auto& found = *step.classification;
    if (!step.statement->parsed || found.hasSideEffects || found.classes.contains(model::StatementClass::Opaque) ||
        found.catalogChange != classify::CatalogChange::None || !found.settings.empty()) {
        return false;
    }
    const auto tree = step.statement->parsed->tree();
    bool keepsHistory = (tree.is("InsertStmt") || tree.is("UpdateStmt") || tree.is("DeleteStmt")) &&
                        isInertHistoryTable(tree["relation"], context, homeSchema);
    sql::walk(tree, [&](sql::Node node) {
        keepsHistory = keepsHistory && !node["withClause"] && !(node.is("FuncCall") && node["args"]) &&
                       (!node.is("RangeVar") || isInertHistoryTable(node, context, homeSchema));
        return keepsHistory;
    });
    return keepsHistory;
}

} // namespace countersign::session
