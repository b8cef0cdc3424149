#include "impact/cost/Cost.h"

#include "impact/cost/Cautions.h"
#include "impact/cost/RowDemands.h"
#include "impact/cost/Sizes.h"
#include "impact/cost/Waits.h"
#include "impact/cost/WriteLocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace countersign::impact {

namespace {

template <typename Item>
void appendTo(std::vector<Item>& items, std::vector<Item> more)
{
    std::ranges::move(more, std::back_inserter(items));
}

template <typename Part>
bool findOrNote(model::Impact& impact, std::string_view what, const Part& part)
{
    try {
        part();
        return true;
    } catch (const postgres::QueryError& error) {
        impact.notes.push_back(fmt::format("The review could not read {}: {}.", what, error.what()));
        return false;
    }
}

void adoptRehearsal(model::Impact& impact, Rehearsal& rehearsal)
{
    impact.isRehearsed = rehearsal.isComplete;
    impact.schemaDiff = std::move(rehearsal.diff.text);
    impact.schemaChanges = std::move(rehearsal.diff.changes);
    impact.terms = std::move(rehearsal.terms);
    impact.failure = std::move(rehearsal.failure);
    impact.work = std::move(rehearsal.footprint.work);
    appendTo(impact.notes, std::move(rehearsal.notes));
    for (const auto& work : impact.work) {
        if (work.kind == model::WorkKind::Rewrite && std::ranges::count(impact.rewrites, work.relation) == 0) {
            impact.rewrites.push_back(work.relation);
        }
    }
}

/// Code that runs for each row has no row to run for on the twin.
void doubtOpaqueWrites(model::Impact& impact, const std::vector<Line>& lines)
{
    const auto opaque = std::ranges::find_if(lines, [](const Line& line) {
        const auto& found = line.classification;
        const auto isSystemCatalog = [](const std::string& name) { return name.starts_with("pg_catalog.pg_"); };
        return line.kind == Line::Kind::Write && (found.catalogChange == classify::CatalogChange::Shared ||
                                                  (found.statementClass > model::StatementClass::Write &&
                                                   std::ranges::any_of(found.objects, isSystemCatalog)));
    });
    if (opaque != lines.end()) {
        impact.isRehearsed = false;
        impact.terms.reset();
        impact.notes.push_back(fmt::format("Statement {} may change the schema or take more locks as it changes rows, "
                                           "which cannot be rehearsed without them.",
                                           opaque - lines.begin() + 1));
    }
}

/// Adds those that the statements' text did not show.
void addDiscards(model::Impact& impact, const std::vector<model::Discard>& discards, Relations& relations,
                 Prober& prober)
{
    for (const auto& discard : discards) {
        const auto* relation = relations.find(discard.relation);
        if (relation == nullptr ||
            std::ranges::count(impact.discards, discard.relation, &model::Discard::relation) > 0) {
            continue;
        }
        auto figure = prober.countAll(*relation, relation->ownRows());
        const auto size = figure;
        figure.doubt("it was emptied on the twin, where code may do otherwise than on the target");
        addRows(impact.rows, relation->name, model::RowAction::Delete, figure);
        for (auto& change : impact.rows) {
            if (change.relation == relation->name && !change.tableRows) {
                change.tableRows = size.count;
                change.tableRowsBasis = size.basis;
            }
        }
        impact.discards.push_back(discard);
    }
}

} // namespace

void addCost(model::Impact& impact, const std::vector<Line>& lines, const model::Request& request,
             std::optional<Rehearsal> rehearsal, postgres::Backend& target, const classify::Context& context,
             const std::stop_token& stop)
{
    Relations relations(target);
    Locks locks;
    impact.isRehearsed = true;
    if (rehearsal) {
        adoptRehearsal(impact, *rehearsal);
        locks = rehearsal->footprint.locks;
        findOrNote(impact, "the tables that are lost", [&] {
            Prober prober(target, relations, context, stop);
            addDiscards(impact, rehearsal->footprint.discards, relations, prober);
        });
    }
    doubtOpaqueWrites(impact, lines);

    const auto reached = impact.failure ? impact.failure->statement : lines.size();
    const bool hasLocks = findOrNote(impact, "which locks the writes take", [&] {
        for (const auto& line : std::span(lines).first(reached)) {
            if (line.kind == Line::Kind::Write || (line.kind == Line::Kind::Plain && line.tree().is("SelectStmt"))) {
                locks.add(locksOfWrite(line, impact.rows, target, relations));
            }
        }
    });
    impact.isRehearsed = impact.isRehearsed && hasLocks;
    for (const auto& discard : impact.discards) {
        if (!impact.isRehearsed) {
            locks.add(discard.relation, LockMode::AccessExclusive);
        }
    }
    impact.locks = locks.list();

    findOrNote(impact, "whether the target's rows can make it fail", [&] {
        Prober prober(target, relations, context, stop);
        appendTo(impact.notes, noteRowDemands(std::span(lines).first(reached), target, relations, prober));
    });
    findOrNote(impact, "the tables' sizes", [&] { addSizes(impact, target); });
    findOrNote(impact, "who holds locks", [&] { appendTo(impact.cautions, findWaits(impact.locks, target)); });
    appendTo(impact.cautions, findHazards(lines, request));
    findOrNote(impact, "whether there is a safer form",
               [&] { appendTo(impact.cautions, findSaferForms(lines, request, impact, relations)); });
}

} // namespace countersign::impact
