#include "ui/queue/QueueList.h"

#include "report/AccessWording.h"
#include "report/Headline.h"
#include "ui/queue/RequestDelegate.h"
#include "ui/style/Clipped.h"
#include "ui/style/Label.h"
#include "ui/style/Layout.h"
#include "ui/style/Wording.h"

#include <QListView>
#include <QTimer>

#include <algorithm>

namespace countersign::ui {

QueueList::QueueList()
    : m_requests(new RequestListModel(this))
    , m_filter(new QueueFilter(*m_requests, this))
    , m_filterBar(new QueueFilterBar)
    , m_list(named("requests", makeEntryList("Requests", m_filter, new RequestDelegate(*m_requests, *m_filter))))
{
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    auto* column = flushColumn(this, 0);
    column->addWidget(m_filterBar);
    column->addWidget(m_list, 1);

    auto* countdown = new QTimer(this);
    connect(countdown, &QTimer::timeout, m_list->viewport(), qOverload<>(&QWidget::update));
    countdown->start(std::chrono::seconds(1));
    connect(m_list->selectionModel(), &QItemSelectionModel::selectionChanged, this, &QueueList::changed);
    connect(m_filterBar, &QueueFilterBar::changed, this, [this] {
        m_filter->narrowTo(m_filterBar->names());
        settle();
    });
}

std::vector<int> QueueList::selectedRows() const
{
    std::vector<int> rows;
    for (const QModelIndex& index : m_list->selectionModel()->selectedIndexes()) {
        rows.push_back(m_filter->sourceRow(index.row()));
    }
    std::ranges::sort(rows);
    return rows;
}

model::RequestId QueueList::selected() const
{
    const std::vector<int> rows = selectedRows();
    return rows.size() == 1 ? m_requests->summaryAt(rows.front()).id : model::RequestId();
}

bool QueueList::select(const model::RequestId& id)
{
    if (!m_requests->indexOf(id).isValid()) {
        return false;
    }
    if (!m_filter->indexOf(id).isValid()) {
        m_filterBar->showAll();
    }
    m_list->selectionModel()->setCurrentIndex(m_filter->indexOf(id), QItemSelectionModel::ClearAndSelect);
    return true;
}

void QueueList::put(const model::RequestSummary& summary)
{
    m_filterBar->offerNamesOf(summary);
    m_requests->put(summary);
    settle();
}

void QueueList::setDocument(const model::RequestId& id, std::shared_ptr<const Document> document)
{
    if (!document) {
        m_requests->setTitle(id, "Unreadable request");
        return;
    }
    const model::Request& request = document->request();
    m_requests->setTitle(id, clipped(toQt(report::title(request))), report::accessBrief(request.evidence.access));
    m_requests->setDocument(id, std::move(document));
}

void QueueList::remove(const model::RequestId& id)
{
    if (selected() == id) {
        const int row = m_filter->indexOf(id).row();
        const QModelIndex neighbour = m_filter->index(row + 1 < m_filter->rowCount() ? row + 1 : row - 1, 0);
        m_list->selectionModel()->setCurrentIndex(neighbour, QItemSelectionModel::ClearAndSelect);
    }
    m_requests->remove(id);
    settle();
}

void QueueList::clear()
{
    m_requests->clear();
    settle();
}

void QueueList::settle()
{
    if (!hidesAll() && selectedRows().empty()) {
        m_list->selectionModel()->setCurrentIndex(m_filter->index(0, 0), QItemSelectionModel::ClearAndSelect);
    }
    m_filterBar->showHiddenCount(m_filter->hiddenCount());
    emit changed();
}

} // namespace countersign::ui
