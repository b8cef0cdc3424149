#include "impact/cost/WriteLocks.h"

#include "embedded/impact.h"
#include "impact/KeyGraph.h"
#include "impact/Queries.h"
#include "impact/Syntax.h"
#include "impact/Target.h"
#include "impact/Write.h"

#include <algorithm>

namespace countersign::impact {

namespace {

using model::RowAction;

class WriteLockSearch {
public:
    WriteLockSearch(const std::vector<model::RowChange>& rows, postgres::Backend& target, Relations& relations)
        : m_rows(rows)
        , m_target(target)
        , m_relations(relations)
    {
    }

    Locks run(const sql::Statement& statement)
    {
        const auto tree = statement.tree();
        for (const auto& name : Mentions(tree).relations) {
            if (const auto* relation = m_relations.find(name); relation != nullptr && !relation->isSystemCatalog) {
                m_locks.add(relation->name, tree["lockingClause"] ? LockMode::RowShare : LockMode::AccessShare);
            }
        }
        for (const auto& write : writesOf(statement).value_or(std::vector<Write>())) {
            if (const auto* named = m_relations.find(relationName(write.target))) {
                addWrite(write, resolveTarget(*named, write.action, m_relations));
            }
        }
        return m_locks;
    }

private:
    void addWrite(const Write& write, const Target& target)
    {
        for (const auto* relation : target.path) {
            m_locks.add(relation->name, LockMode::RowExclusive);
        }
        const auto& table = target.table();
        if (!mayChange(table, write.action)) {
            return;
        }
        if (write.action == RowAction::Delete) {
            addReferring(KeyGraph::ofDelete(table, m_relations));
            return;
        }
        std::vector<std::string> assigned;
        for (const auto& assignment : write.assignments) {
            const auto behind = target.tableColumns.find(assignment.column);
            assigned.push_back(behind == target.tableColumns.end() ? assignment.column : behind->second);
        }
        if (write.action == RowAction::Update) {
            addReferring(KeyGraph::ofUpdate(table, assigned, m_relations));
        }
        for (const auto& row :
             queryCatalog(m_target, embedded::impact::referredTables, {std::to_string(table.oid)}).rows) {
            if (write.action == RowAction::Insert || std::ranges::count(assigned, row[1]) > 0) {
                m_locks.add(row[0].value_or(""), LockMode::RowShare);
            }
        }
    }

    /// A key's trigger locks the referring table for each row that changes, whether or not anything refers to that row.
    void addReferring(const KeyGraph& graph)
    {
        for (const auto& step : graph.steps()) {
            const auto& from = graph.stages()[step.from];
            const auto& to = graph.stages()[step.to];
            if (from.action && mayChange(*from.relation, *from.action)) {
                m_locks.add(to.relation->name, to.action ? LockMode::RowExclusive : LockMode::RowShare);
            }
        }
    }

    [[nodiscard]] bool mayChange(const Relation& relation, RowAction action) const
    {
        return std::ranges::any_of(m_rows, [&](const model::RowChange& change) {
            return change.relation == relation.name && change.action == action &&
                   (change.basis != model::Basis::Counted || change.count != 0);
        });
    }

    const std::vector<model::RowChange>& m_rows;
    postgres::Backend& m_target;
    Relations& m_relations;
    Locks m_locks;
};

} // namespace

Locks locksOfWrite(const Line& line, const std::vector<model::RowChange>& rows, postgres::Backend& target,
                   Relations& relations)
{
    return line.script ? WriteLockSearch(rows, target, relations).run(line.script->statements().front()) : Locks();
}

} // namespace countersign::impact
