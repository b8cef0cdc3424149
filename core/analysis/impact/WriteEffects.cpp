#include "impact/WriteEffects.h"

#include "impact/Cascade.h"
#include "impact/Queries.h"
#include "impact/Sampling.h"
#include "impact/Syntax.h"
#include "impact/Upsert.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::impact {

namespace {

constexpr auto rowSecurityApplies = "row security applies, so this role may read other rows than it may change";

class WriteExaminer {
public:
    WriteExaminer(sql::Node statement, const Bindings& bindings, const Examination& examination)
        : m_mentions(statement)
        , m_bindings(bindings)
        , m_with(examination)
    {
    }

    Effects run(const std::vector<Write>& writes, const std::vector<std::string>& objects)
    {
        checkCalls();
        m_hasSeveralWrites = writes.size() > 1;
        m_hasSeveralParts = m_hasSeveralWrites && writes.front().origin != writes.back().origin;
        for (const auto& write : writes) {
            const auto name = relationName(write.target);
            const bool mayHaveMoved = m_with.history.movesNames() && !write.target["schemaname"];
            const auto* relation = mayHaveMoved ? nullptr : m_with.relations.find(name);
            if (relation != nullptr && m_with.history.displaces(*relation)) {
                m_effects.rows.push_back({relation, relation->name, write.action, Figure::unknown(displacedName)});
                m_effects.leaveOpen(fmt::format("writes to {}, which may be another relation by then", relation->name));
            } else if (relation != nullptr) {
                examine({write, resolveTarget(*relation, write.action, m_with.relations), m_bindings});
            } else if (onlyFillsNewTable(write, name)) {
                m_effects.rows.push_back({.name = name, .action = write.action, .figure = countNewRows(write)});
            } else {
                addUnresolved(write, objects);
            }
            m_origins.resize(m_effects.rows.size(), write.origin);
        }
        doubtOverlaps();
        return std::move(m_effects);
    }

private:
    void checkCalls()
    {
        for (const auto& call : m_mentions.calls) {
            const auto& traits = m_with.relations.function(call.name);
            const bool isSafe = (traits.isBuiltIn && !traits.isUserDefined && call.name == "nextval") ||
                                m_with.prober.changesNothing(call.query);
            if (!isSafe || (traits.isUserDefined && m_with.history.changesAnySchema())) {
                m_effects.leaveOpen(fmt::format("calls {}, which may change other rows", call.name));
            }
        }
    }

    bool callsAny(bool FunctionTraits::*trait)
    {
        return std::ranges::any_of(
            m_mentions.calls, [&](const Mentions::Call& call) { return m_with.relations.function(call.name).*trait; });
    }

    /// Whether an earlier statement could change what a probe of this one finds.
    bool readsChangedState()
    {
        const auto& history = m_with.history;
        if (history.changesAnySchema() || history.changesSettings()) {
            return true;
        }
        return history.changesAnyRows() && (callsAny(&FunctionTraits::isUserDefined) ||
                                            std::ranges::any_of(m_mentions.relations, [&](const std::string& name) {
                                                const auto* relation = m_with.relations.find(name);
                                                return relation != nullptr &&
                                                       (relation->kind == Relation::Kind::View || relation->hidesRows ||
                                                        history.changesRowsOf(*relation));
                                            }));
    }

    Figure probe(const Write& write, const std::string& query)
    {
        if (!write.obstacle.empty()) {
            return Figure::unknown(write.obstacle);
        }
        auto figure = m_with.prober.count(query, m_bindings);
        if (!figure.count && !m_with.prober.changesNothing(query)) {
            m_effects.areComplete = false;
        }
        figure.doubt(readsChangedState() ? "an earlier statement may change what this one finds" : "");
        return figure;
    }

    /// A single row of VALUES multiplies when it calls a function that returns a set.
    bool showsItsRows(const Write& write)
    {
        return write.listedRows && (write.onlyRow.empty() || !callsAny(&FunctionTraits::returnsSet));
    }

    Figure countNewRows(const Write& write)
    {
        if (showsItsRows(write)) {
            return Figure::counted(*write.listedRows);
        }
        // Only an INSERT lets VALUES return a set, but a SELECT list does the same.
        const auto query = write.listedRows ? "select " + write.onlyRow : write.sources;
        return probe(write, fmt::format("{} select from ({}) countersign_source", write.with, query));
    }

    /// As the record of a first migration does.
    bool onlyFillsNewTable(const Write& write, const std::string& name)
    {
        return m_with.history.hasJustCreatedBare(name) && write.action == model::RowAction::Insert &&
               showsItsRows(write) && !m_hasSeveralWrites && !write.conflict && write.returned.empty() &&
               write.with.empty() &&
               m_with.prober.changesNothing(fmt::format("select from ({}) countersign_source", write.sources));
    }

    void addUnresolved(const Write& write, const std::vector<std::string>& objects)
    {
        auto name = relationName(write.target);
        const auto qualified =
            std::ranges::find_if(objects, [&](const std::string& object) { return object.ends_with("." + name); });
        name = qualified == objects.end() ? name : *qualified;
        const std::string reason = m_with.history.movesNames() ? "an earlier statement changes the search path"
                                                               : "the relation does not exist yet";
        const bool isListed = write.action == model::RowAction::Insert && showsItsRows(write);
        m_effects.rows.push_back({.name = name,
                                  .action = write.action,
                                  .figure = Figure::estimated(isListed ? write.listedRows : std::nullopt, reason)});
        m_effects.leaveOpen(fmt::format("writes to {}, which could not be examined: {}", name, reason));
    }

    /// Operators, casts and views can write too, in the parts of a statement that no probe evaluates.
    void checkExpressions(const Selection& selection)
    {
        const auto& write = selection.write;
        auto list = write.returned.empty() ? "null" : write.returned;
        for (const auto& assignment : write.assignments) {
            list += fmt::format(", ({})", assignment.value.value_or("null"));
        }
        const auto join = write.sources.empty() ? "" : ", " + write.sources;
        const bool isInsert = write.action == model::RowAction::Insert || write.conflict;
        auto query = fmt::format("{} select {} from {}{}", write.with, list,
                                 write.targetItem(selection.target.named().name), isInsert ? "" : join);
        if (isInsert && write.listedRows && write.sources.ends_with(")")) {
            query += fmt::format(", ({}) countersign_source", write.sources);
        }
        // The classifier calls nextval a write, though it changes no row.
        const bool callsNextval = std::ranges::count(m_mentions.calls, "nextval", &Mentions::Call::name) > 0;
        if (m_effects.areComplete && !callsNextval && !m_with.prober.changesNothing(query)) {
            m_effects.leaveOpen("has an expression that may change other rows");
        }
    }

    void examine(const Selection& selection)
    {
        checkExpressions(selection);
        if (selection.write.conflict) {
            examineUpsert(selection);
        } else if (selection.write.action == model::RowAction::Insert) {
            addNew(selection, countNewRows(selection.write),
                   m_with.wantsSamples ? newRowsOf(selection, m_with.relations, m_with.prober) : std::nullopt);
        } else {
            addExisting(selection, probe(selection.write, selection.select("")));
        }
    }

    /// Why a count of either half of an upsert may not be what happens, beyond the reasons that any write has.
    std::string doubtAboutUpsert(const Selection& half, const Upsert& upsert)
    {
        if (!upsert.doubt.empty()) {
            return upsert.doubt;
        }
        const auto& table = half.target.table();
        if (m_hasSeveralParts || m_with.history.changesRowsOf(table)) {
            return "another write may change which of its rows conflict";
        }
        auto doubt = doubtAbout(table, Hook::Event::Insert, m_with);
        if (!doubt.empty() || !half.write.conflict->assignments) {
            return doubt;
        }
        if (probe(half.write, upsert.repeatedKeys).count != 0) {
            return "it may offer one key twice, which makes DO UPDATE fail";
        }
        return doubtAbout(table, Hook::Event::Update, m_with);
    }

    void examineUpsert(Selection half)
    {
        const bool isInsert = half.write.action == model::RowAction::Insert;
        const auto upsert = foreseeConflicts(half, m_with.relations, m_with.prober);
        Figure figure;
        if (upsert && (isInsert || upsert->updated)) {
            figure = probe(half.write, isInsert ? upsert->inserted : upsert->updated->select(""));
        }
        if (figure.count) {
            figure.doubt(doubtAboutUpsert(half, *upsert));
            if (isInsert) {
                addNew(half, figure, upsert->fresh);
            } else {
                addExisting(*upsert->updated, figure);
            }
            return;
        }
        auto offered = countNewRows(half.write);
        offered.doubt("at most this many, since conflicts could not be foreseen");
        add(half, offered);
        if (!isInsert) {
            half.write.obstacle = "conflicts could not be foreseen";
            addConsequences(half, Figure::unknown(half.write.obstacle));
        }
    }

    Figure add(const Selection& selection, Figure figure)
    {
        const auto event = eventOf(selection.write.action);
        for (const auto* relation : selection.target.path) {
            figure.doubt(relation->hidesRows ? rowSecurityApplies : doubtAbout(*relation, event, m_with));
            checkHooks(*relation, event, m_with, m_effects);
        }
        const auto& table = selection.target.table();
        m_effects.rows.push_back({&table, table.name, selection.write.action, figure});
        return figure;
    }

    void addExisting(const Selection& selection, Figure figure)
    {
        const bool mayHaveRows = figure.count > 0;
        // A statement that reads no column is not held to the SELECT policy, so seeing no row proves nothing.
        if (figure.count == 0 && std::ranges::any_of(selection.target.path, &Relation::hidesRows)) {
            figure = Figure::unknown(rowSecurityApplies);
        }
        addConsequences(selection, add(selection, figure));
        if (mayHaveRows && m_with.wantsSamples) {
            addSample(takeSample(selection, m_with.relations, m_with.prober));
        }
    }

    void addNew(const Selection& selection, const Figure& figure, const std::optional<NewRows>& rows)
    {
        add(selection, figure);
        if (figure.count > 0 && m_with.wantsSamples && rows && rows->isRepeatable) {
            addSample(takeSample(selection, *rows, m_with.relations, m_with.prober));
        }
    }

    void addSample(Sampling sampling)
    {
        if (sampling.sample) {
            m_effects.samples.push_back(std::move(*sampling.sample));
        }
        if (!sampling.note.empty()) {
            m_effects.notes.push_back(std::move(sampling.note));
        }
    }

    /// Whether something else in the request could satisfy the key before the server checks it.
    bool mayBeMended(const Relation& referring, const std::string& key)
    {
        const auto& history = m_with.history;
        if (m_hasSeveralWrites || !m_effects.areComplete || history.changesAnyRows() || history.changesAnySchema()) {
            return true;
        }
        constexpr auto deferrable =
            "select from pg_constraint where conrelid = $1 and quote_ident(conname) = $2 and condeferrable";
        return !queryCatalog(m_with.backend, deferrable, {std::to_string(referring.oid), key}).rows.empty();
    }

    void addConsequences(const Selection& selection, const Figure& direct)
    {
        const auto doubts = [this](const Relation& relation, model::RowAction action) {
            return doubtAbout(relation, eventOf(action), m_with);
        };
        for (const auto& found : followForeignKeys(selection, direct, m_with.relations, m_with.prober, doubts)) {
            const auto& name = found.relation->name;
            if (found.action) {
                m_effects.rows.push_back({found.relation, name, *found.action, found.figure, found.through});
                checkHooks(*found.relation, eventOf(*found.action), m_with, m_effects);
            } else if (found.figure.basis == model::Basis::Counted && !mayBeMended(*found.relation, found.key)) {
                m_effects.notes.push_back(fmt::format("will fail on the foreign key {}: {} of {} would lose the row of "
                                                      "{} that {} to",
                                                      found.key, rowsInWords(*found.figure.count), name, found.through,
                                                      found.figure.count == 1 ? "it refers" : "they refer"));
            } else if (found.figure.count != 0) {
                m_effects.notes.push_back(fmt::format("may fail on the foreign key {}, by which {} refers to {}",
                                                      found.key, name, found.through));
            }
        }
    }

    /// Two parts of one statement that reach the same row change it only once.
    void doubtOverlaps()
    {
        auto& rows = m_effects.rows;
        std::map<postgres::Oid, std::set<std::size_t>> origins;
        const auto changesExisting = [](const Effect& effect) {
            return effect.relation != nullptr && effect.action != model::RowAction::Insert;
        };
        for (std::size_t index = 0; index < rows.size(); ++index) {
            if (changesExisting(rows[index])) {
                origins[rows[index].relation->family].insert(m_origins[index]);
            }
        }
        for (auto& effect : rows) {
            if (changesExisting(effect) && origins[effect.relation->family].size() > 1) {
                effect.figure.doubt("several parts of the statement may reach the same rows");
            }
        }
    }

    Mentions m_mentions;
    const Bindings& m_bindings;
    const Examination& m_with;
    Effects m_effects;
    bool m_hasSeveralWrites = false;
    bool m_hasSeveralParts = false;
    /// The origin of the write behind each of the effects' rows.
    std::vector<std::size_t> m_origins;
};

} // namespace

Effects examineWrites(sql::Node statement, const std::vector<Write>& writes, const Bindings& bindings,
                      const std::vector<std::string>& objects, const Examination& examination)
{
    return WriteExaminer(statement, bindings, examination).run(writes, objects);
}

} // namespace countersign::impact
