#include "ui/queue/QueueFilter.h"

namespace countersign::ui {

QueueFilter::QueueFilter(RequestListModel& requests, QObject* parent)
    : QSortFilterProxyModel(parent)
    , m_requests(requests)
{
    QSortFilterProxyModel::setSourceModel(&requests);
}

void QueueFilter::narrowTo(Names names)
{
    m_names = std::move(names);
    invalidateFilter();
}

bool QueueFilter::filterAcceptsRow(int row, const QModelIndex& /*parent*/) const
{
    const model::RequestSummary& summary = m_requests.summaryAt(row);
    return (m_names.target.empty() || m_names.target == summary.target) &&
           (m_names.agent.empty() || m_names.agent == summary.agent);
}

} // namespace countersign::ui
