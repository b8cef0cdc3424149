#include "ui/history/HistoryList.h"

#include "ui/history/LineDelegate.h"

#include <QListView>
#include <QScrollBar>

namespace countersign::ui {
namespace {

void openSelected(QListView& list, const HistoryModel& lines, EntryPane& pane)
{
    if (lines.rowCount() > 0 && !list.currentIndex().isValid()) {
        const QModelIndex open = lines.indexOf(pane.sequence());
        list.setCurrentIndex(open.isValid() ? open : lines.index(0));
    }
    if (const model::HistoryLine* line = lines.lineAt(list.currentIndex().row())) {
        pane.open(*line);
    }
}

/// At the very top, new rows come into view instead.
void holdStill(QListView& list, int first, int last)
{
    QScrollBar& scrollBar = *list.verticalScrollBar();
    const int rowHeight = list.sizeHintForRow(0);
    if (const int offset = scrollBar.value(); offset > first * rowHeight) {
        list.doItemsLayout();
        scrollBar.setValue(offset + (last - first + 1) * rowHeight);
    }
}

} // namespace

QListView* makeHistoryList(HistoryModel& lines, EntryPane& pane)
{
    QListView* list = named("entries", makeEntryList("History", &lines, new LineDelegate(lines)));
    const auto open = [list, &lines, &pane] { openSelected(*list, lines, pane); };
    QObject::connect(list->selectionModel(), &QItemSelectionModel::currentChanged, &pane, open);
    QObject::connect(&lines, &HistoryModel::statusChanged, list, open);
    QObject::connect(&lines, &QAbstractItemModel::modelReset, list, &QListView::scrollToTop);
    QObject::connect(&lines, &QAbstractItemModel::rowsInserted, list,
                     [list](const QModelIndex& /*parent*/, int first, int last) { holdStill(*list, first, last); });
    QObject::connect(list->verticalScrollBar(), &QScrollBar::valueChanged, &lines,
                     [list, &lines](int offset) { lines.lookAt(offset / std::max(1, list->sizeHintForRow(0))); });
    return list;
}

} // namespace countersign::ui
