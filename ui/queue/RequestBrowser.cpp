#include "ui/queue/RequestBrowser.h"

#include "ui/queue/RequestDelegate.h"

#include <QBoxLayout>
#include <QListView>

namespace countersign::ui {
namespace {

QVBoxLayout* makeColumn(QWidget* content, int margin)
{
    auto* column = new QVBoxLayout(new QWidget);
    column->setContentsMargins(margin, margin, margin, margin);
    column->setSpacing(margin == 0 ? 0 : gap);
    column->addWidget(content, 1);
    return column;
}

} // namespace

RequestBrowser::RequestBrowser(GateLink& link, RequestListModel::Order order, Notice whenEmpty)
    : m_link(link)
    , m_whenEmpty(std::move(whenEmpty))
    , m_requests(new RequestListModel(order, this))
    , m_list(named("requests", makeEntryList("Requests", m_requests, new RequestDelegate(*m_requests))))
    , m_pane(new RequestPane(link))
    , m_placeholder(named("listNotice", new Placeholder))
    , m_listColumn(makeColumn(m_list, 0))
    , m_reviewColumn(makeColumn(m_pane, pageMargin))
{
    addWidget(m_placeholder);
    addWidget(besideEachOther(m_listColumn->parentWidget(), m_reviewColumn->parentWidget()));

    auto* countdown = new QTimer(this);
    connect(countdown, &QTimer::timeout, m_list->viewport(), qOverload<>(&QWidget::update));
    countdown->start(std::chrono::seconds(1));

    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& current) {
        m_pane->open(current.isValid() ? m_requests->summaryAt(current.row()).id : model::RequestId());
    });
    connect(m_requests, &QAbstractItemModel::rowsInserted, this, &RequestBrowser::refresh);
    connect(m_requests, &QAbstractItemModel::rowsRemoved, this, &RequestBrowser::refresh);
    connect(&link, &GateLink::statusChanged, this, [this] {
        if (!m_link.gate()) {
            m_requests->clear();
        }
        refresh();
    });
    refresh();
}

model::RequestId RequestBrowser::selected() const
{
    const QModelIndex current = m_list->currentIndex();
    return current.isValid() ? m_requests->summaryAt(current.row()).id : model::RequestId();
}

void RequestBrowser::select(const model::RequestId& id)
{
    if (const QModelIndex listed = m_requests->indexOf(id); listed.isValid()) {
        m_list->setCurrentIndex(listed);
    }
}

void RequestBrowser::addBelowList(QWidget* widget)
{
    m_listColumn->addWidget(widget);
}

void RequestBrowser::addBelowReview(QWidget* widget)
{
    m_reviewColumn->addWidget(widget);
}

void RequestBrowser::setEmptyNotice(Notice notice)
{
    m_whenEmpty = std::move(notice);
    refresh();
}

void RequestBrowser::refresh()
{
    m_placeholder->setNotice(m_link.gate() ? m_whenEmpty : connectionNotice(m_link));
    const bool isEmpty = m_requests->rowCount() == 0;
    if (isEmpty) {
        m_pane->open({});
    } else if (!m_list->currentIndex().isValid()) {
        m_list->setCurrentIndex(m_requests->index(0));
    }
    setCurrentIndex(isEmpty ? 0 : 1);
}

} // namespace countersign::ui
