#include "ui/queue/RequestBrowser.h"

#include "ui/queue/RequestDelegate.h"

#include <QBoxLayout>
#include <QListView>
#include <QSplitter>

namespace countersign::ui {
namespace {

QVBoxLayout* addColumn(QSplitter* splitter, QWidget* content, int margin)
{
    auto* side = new QWidget;
    splitter->addWidget(side);
    auto* column = new QVBoxLayout(side);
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
    , m_list(named("requests", new QListView))
    , m_pane(new RequestPane(link))
    , m_placeholder(named("listNotice", new Placeholder))
{
    m_list->setAccessibleName("Requests");
    m_list->setModel(m_requests);
    m_list->setItemDelegate(new RequestDelegate(*m_requests, m_list));
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setUniformItemSizes(true);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->setMinimumWidth(fontMetrics().averageCharWidth() * 30);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    m_listColumn = addColumn(splitter, m_list, 0);
    m_reviewColumn = addColumn(splitter, m_pane, pageMargin);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({fontMetrics().averageCharWidth() * 46, 1});
    addWidget(m_placeholder);
    addWidget(splitter);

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
    if (m_link.gate()) {
        m_placeholder->setNotice(m_whenEmpty);
    } else if (m_link.problem().isEmpty()) {
        m_placeholder->setNotice({"Connecting to the gate…", "Held statements wait meanwhile."});
    } else {
        m_placeholder->setNotice({"The gate is not connected", m_link.problem() + "\n\nThe console keeps trying."});
    }
    const bool isEmpty = m_requests->rowCount() == 0;
    if (isEmpty) {
        m_pane->open({});
    } else if (!m_list->currentIndex().isValid()) {
        m_list->setCurrentIndex(m_requests->index(0));
    }
    setCurrentIndex(isEmpty ? 0 : 1);
}

} // namespace countersign::ui
