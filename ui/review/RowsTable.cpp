#include "ui/review/RowsTable.h"

#include "model/Names.h"
#include "report/Wording.h"
#include "ui/style/Clipped.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <algorithm>
#include <list>

namespace countersign::ui {
namespace {

QString actionText(const model::RowChange& change, const model::Impact& impact)
{
    const auto discard = std::ranges::find(impact.discards, change.relation, &model::Discard::relation);
    if (change.action == model::RowAction::Delete && discard != impact.discards.end()) {
        return discard->dropsRelation ? "drop" : "truncate";
    }
    return toQt(model::nameOf(change.action));
}

QStandardItem* barCell(const model::RowChange& change)
{
    QStandardItem* bar = cell({}, change.action == model::RowAction::Delete ? Tone::Danger : Tone::Caution);
    if (change.count && change.tableRows.value_or(0) > 0 && change.action != model::RowAction::Insert) {
        bar->setData(static_cast<qreal>(*change.count) / static_cast<qreal>(*change.tableRows), ShareRole);
    }
    return bar;
}

QList<QStandardItem*> rowCells(const model::RowChange& change, const model::Impact& impact)
{
    QStandardItem* rows = cell(toQt(report::share(change)), change.count ? Tone::Neutral : Tone::Caution);
    rows->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    return {cell((change.through.empty() ? "" : "└ ") + visibleClipped(change.relation)),
            cell(actionText(change, impact)), rows, barCell(change),
            cell(clipped(toQt(report::basisText(change))),
                 change.basis == model::Basis::Counted ? Tone::Muted : Tone::Caution)};
}

} // namespace

CellTable* makeRowsTable(const model::Impact& impact)
{
    auto* table = named("rowsTable", new CellTable({"Relation", "Change", "Rows", "", "Basis"}));
    std::map<std::string, QStandardItem*> placed{{"", table->root()}};
    std::list<model::RowChange> waiting(impact.rows.begin(), impact.rows.end());
    while (!waiting.empty()) {
        auto next = std::ranges::find_if(waiting, [&](const auto& change) { return placed.contains(change.through); });
        // A cycle, or a parent that is not listed, must not cost a line.
        QStandardItem* parent = next == waiting.end() ? table->root() : placed.at(next->through);
        next = next == waiting.end() ? waiting.begin() : next;
        const QList<QStandardItem*> cells = rowCells(*next, impact);
        parent->appendRow(cells);
        placed.emplace(next->relation, cells.front());
        waiting.erase(next);
    }
    table->model()->setHeaderData(2, Qt::Horizontal, int{Qt::AlignRight | Qt::AlignVCenter}, Qt::TextAlignmentRole);
    table->fit();
    return table;
}

} // namespace countersign::ui
