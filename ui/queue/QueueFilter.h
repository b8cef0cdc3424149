#pragma once

#include "ui/queue/RequestListModel.h"

#include <QSortFilterProxyModel>

namespace countersign::ui {

/// The requests of one target, of one agent, or both.
class QueueFilter : public QSortFilterProxyModel {
public:
    /// An empty name lets all through.
    struct Names {
        std::string target;
        std::string agent;
    };

    QueueFilter(RequestListModel& requests, QObject* parent);

    void narrowTo(Names names);

    int hiddenCount() const { return m_requests.rowCount() - rowCount(); }
    int sourceRow(int row) const { return mapToSource(index(row, 0)).row(); }

    /// Invalid if the request is hidden, or not in the queue.
    QModelIndex indexOf(const model::RequestId& id) const { return mapFromSource(m_requests.indexOf(id)); }

protected:
    bool filterAcceptsRow(int row, const QModelIndex& parent) const override;

private:
    const RequestListModel& m_requests;
    Names m_names;
};

} // namespace countersign::ui
