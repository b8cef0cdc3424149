#include "impact/Assessment.h"

#include "impact/Discards.h"
#include "impact/Syntax.h"
#include "impact/WriteEffects.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace countersign::impact {

namespace {

using model::StatementClass;

constexpr std::size_t mostSamples = 20;
constexpr std::size_t mostNotes = 50;
/// A larger table's size is taken from the statistics.
constexpr std::int64_t largestCountedTable = 200'000;

/// Whether a statement that is not DML leaves all rows as they are.
bool leavesRowsAlone(sql::Node tree, const classify::Classification& found)
{
    constexpr std::array<std::string_view, 11> fillsTables = {"CreateTableAsStmt",
                                                              "SelectStmt",
                                                              "RefreshMatViewStmt",
                                                              "DoStmt",
                                                              "CallStmt",
                                                              "ExecuteStmt",
                                                              "CreateExtensionStmt",
                                                              "CreateSubscriptionStmt",
                                                              "AlterExtensionStmt",
                                                              "CreateForeignTableStmt",
                                                              "ImportForeignSchemaStmt"};
    const bool mayWrite =
        found.classes.contains(StatementClass::Write) && found.catalogChange != classify::CatalogChange::Temporary;
    return !mayWrite && !found.classes.contains(StatementClass::Destructive) &&
           std::ranges::count(fillsTables, tree.type()) == 0 && tree["objtype"].text() != "OBJECT_FOREIGN_TABLE";
}

Figure countOwnRows(const Relation& relation, const Examination& examination, Effects& effects)
{
    if (examination.history.displaces(relation)) {
        effects.leaveOpen(fmt::format("names {}, which may be another relation by then", relation.name));
        return Figure::unknown(displacedName);
    }
    return examination.prober.countAll(relation, relation.ownRows());
}

Effects examineDiscards(const Discards& discards, sql::Node statement, const Examination& examination)
{
    const auto& history = examination.history;
    const bool toleratesMissing = statement["missing_ok"].flag();
    Effects effects;
    for (const auto* relation : discards.overwritten) {
        auto figure = countOwnRows(*relation, examination, effects);
        if (history.changesRowsOf(*relation)) {
            figure.doubt(fmt::format("an earlier statement may change {} first", relation->name));
        }
        effects.rows.push_back({relation, relation->name, model::RowAction::Update, figure});
    }
    for (const auto& loss : discards.losses) {
        const auto& relation = *loss.relation;
        auto figure = countOwnRows(relation, examination, effects);
        if (!discards.dropsRelations) {
            figure.doubt(doubtAbout(relation, Hook::Event::Truncate, examination));
            checkHooks(relation, Hook::Event::Truncate, examination, effects);
        } else if (history.changesRowsOf(relation) || history.reshapes(relation)) {
            figure.doubt(fmt::format("an earlier statement may change {} first", relation.name));
        }
        effects.rows.push_back({&relation, relation.name, model::RowAction::Delete, figure, loss.through});
        effects.discards.push_back({.relation = relation.name, .dropsRelation = discards.dropsRelations});
    }
    if (!discards.columns.empty()) {
        effects.notes.push_back(
            fmt::format("drops {}, with every value stored there", fmt::join(discards.columns, ", ")));
    }
    if (!discards.isExhaustive || (history.renamesObjects() && statement["behavior"].text() == "DROP_CASCADE")) {
        effects.leaveOpen("has a CASCADE that was not followed, and that may reach tables");
    }
    if (!discards.missing.empty() && history.renamesObjects()) {
        effects.leaveOpen(
            fmt::format("names {}, which an earlier statement may provide", fmt::join(discards.missing, ", ")));
    } else if (!discards.missing.empty() && !toleratesMissing && !history.changesAnySchema()) {
        effects.leaveOpen(fmt::format("names {}, which the review could not find", fmt::join(discards.missing, ", ")));
    }
    return effects;
}

/// Whether the statement names an object without its schema.
bool leansOnSearchPath(sql::Node tree)
{
    bool leans = false;
    for (const auto name : tree["relations"]) {
        leans = leans || !name["schemaname"];
    }
    for (const auto object : tree["objects"]) {
        leans = leans || !object.isList() || object.size() < 2;
    }
    return leans;
}

Effects examineStatement(const sql::Statement& parsed, const AssessedStatement& statement,
                         const Examination& examination)
{
    const auto tree = parsed.tree();
    if (const auto writes = writesOf(parsed)) {
        auto effects = examineWrites(tree, *writes, statement.bindings, statement.classification.objects, examination);
        if (const auto& prepared = statement.classification.resolved;
            prepared && hasUntypedArguments(statement.sql, *prepared)) {
            for (auto& effect : effects.rows) {
                effect.figure.doubt("the server may convert an argument of EXECUTE to another type");
            }
        }
        if (writes->empty() && effects.areComplete && !tree["lockingClause"]) {
            effects.leaveOpen("may change rows through the code that it calls");
        }
        return effects;
    }
    Effects effects;
    if (examination.history.movesNames() && leansOnSearchPath(tree)) {
        effects.leaveOpen("was not examined: an earlier statement changes the search path");
    } else if (const auto discards = findDiscards(tree, examination.backend, examination.relations)) {
        effects = examineDiscards(*discards, tree, examination);
        if (!discards->overwritten.empty() && statement.classification.classes.contains(StatementClass::Write)) {
            effects.leaveOpen("may change rows through the code that it calls");
        }
    } else if (tree.is("DropdbStmt")) {
        effects.leaveOpen("drops a whole database, whose rows cannot be counted from this one");
    } else if (!leavesRowsAlone(tree, statement.classification)) {
        effects.leaveOpen("may change rows that were not counted");
    }
    return effects;
}

class Assessor {
public:
    Assessor(postgres::Backend& backend, const classify::Context& context, const std::stop_token& stop)
        : m_backend(backend)
        , m_relations(backend)
        , m_prober(backend, m_relations, context, stop)
    {
    }

    model::Impact run(const std::vector<AssessedStatement>& statements)
    {
        for (std::size_t index = 0; index < statements.size(); ++index) {
            if (m_prober.hasGivenUp()) {
                m_impact.rowsAreComplete = false;
                m_impact.notes.emplace_back("The review ended before it had examined every statement.");
                return std::move(m_impact);
            }
            const auto& statement = statements[index];
            if (!statement.classification.onlyReads()) {
                add(index, examine(statement));
            }
            m_history.record(statement.classification);
        }
        addTableSizes();
        if (m_omittedNotes > 0) {
            m_impact.notes.push_back(fmt::format("{} more notes like these are left out.", m_omittedNotes));
        }
        return std::move(m_impact);
    }

private:
    Effects examine(const AssessedStatement& statement)
    {
        Effects effects;
        try {
            const auto script = unwrap(statement.sql, statement.classification.resolved.get(),
                                       [this](postgres::Oid type) { return m_relations.typeName(type); });
            if (!script) {
                effects.leaveOpen("could not be parsed, so its rows are unknown");
                return effects;
            }
            const auto& parsed = script->statements().front();
            effects =
                examineStatement(parsed, statement,
                                 {m_backend, m_relations, m_prober, m_history, m_impact.samples.size() < mostSamples});
            m_history.record(parsed.tree());
        } catch (const postgres::QueryError& error) {
            effects.leaveOpen(fmt::format("could not be examined: {}", error.what()));
        }
        if (effects.areComplete && statement.classification.classes.contains(StatementClass::Opaque)) {
            effects.leaveOpen("has effects that are not evident from its text");
        }
        return effects;
    }

    void add(std::size_t index, Effects effects)
    {
        for (const auto& effect : effects.rows) {
            addRows(m_impact.rows, effect.name, effect.action, effect.figure, effect.through);
            if (effect.relation != nullptr) {
                m_history.recordRows(*effect.relation);
                m_listed.emplace(effect.name, effect.relation);
            }
        }
        for (auto& sample : effects.samples) {
            sample.statement = index;
            m_impact.samples.push_back(std::move(sample));
        }
        for (auto& discard : effects.discards) {
            discard.statement = index;
            m_impact.discards.push_back(std::move(discard));
        }
        for (const auto& note : effects.notes) {
            addNote(fmt::format("Statement {} {}.", index + 1, note));
        }
        if (!effects.areComplete) {
            m_impact.rowsAreComplete = false;
            m_history.recordUnknownRows();
        }
    }

    void addNote(std::string note)
    {
        if (m_impact.notes.size() >= mostNotes) {
            ++m_omittedNotes;
        } else if (std::ranges::count(m_impact.notes, note) == 0) {
            m_impact.notes.push_back(std::move(note));
        }
    }

    Figure sizeOf(const Relation& relation)
    {
        if (relation.kind == Relation::Kind::View) {
            return {};
        }
        if (relation.estimatedRows > largestCountedTable) {
            return Figure::estimated(relation.estimatedRows, {});
        }
        return m_prober.countAll(relation, relation.name);
    }

    void addTableSizes()
    {
        for (const auto& [name, relation] : m_listed) {
            const auto size = sizeOf(*relation);
            for (auto& change : m_impact.rows) {
                if (change.relation == name) {
                    change.tableRows = size.count;
                    change.tableRowsBasis = size.basis;
                    clampDeletes(change, *relation);
                }
            }
        }
    }

    /// Each statement is counted against the rows as they are now, but no row can go twice.
    void clampDeletes(model::RowChange& change, const Relation& relation) const
    {
        if (change.action != model::RowAction::Delete || change.basis != model::Basis::Estimated) {
            return;
        }
        Figure most{change.tableRows, change.tableRowsBasis};
        for (const auto& other : m_impact.rows) {
            const auto listed = m_listed.find(other.relation);
            const bool isKin = listed != m_listed.end() && listed->second->family == relation.family;
            const bool mayMoveIn = other.action == model::RowAction::Update && other.relation != change.relation;
            if (isKin && (other.action == model::RowAction::Insert || mayMoveIn)) {
                most += Figure{other.count, model::Basis::Counted};
            }
        }
        if (most.count && most.basis == model::Basis::Counted) {
            change.count = std::min(change.count, most.count);
        }
    }

    postgres::Backend& m_backend;
    Relations m_relations;
    Prober m_prober;
    History m_history;
    model::Impact m_impact{.rowsAreComplete = true};
    std::map<std::string, const Relation*> m_listed;
    std::size_t m_omittedNotes = 0;
};

} // namespace

model::Impact assess(const std::vector<AssessedStatement>& statements, postgres::Backend& backend,
                     const classify::Context& context, const std::stop_token& stop)
{
    return Assessor(backend, context, stop).run(statements);
}

} // namespace countersign::impact
