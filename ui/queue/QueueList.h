#pragma once

#include "ui/queue/QueueFilterBar.h"

class QListView;

namespace countersign::ui {

/// The queue's list under its filter. Any number of requests can be selected.
class QueueList : public QWidget {
    Q_OBJECT

public:
    QueueList();

    const RequestListModel& requests() const { return *m_requests; }
    bool hidesAll() const { return m_filter->rowCount() == 0; }

    /// Rows of `requests`, in order.
    std::vector<int> selectedRows() const;
    /// Empty unless exactly one request is selected.
    model::RequestId selected() const;
    /// Lifts the filter if that hides the request. False if it is not in the queue.
    bool select(const model::RequestId& id);

    void put(const model::RequestSummary& summary);
    void setDocument(const model::RequestId& id, std::shared_ptr<const Document> document);
    /// If it alone was selected, the selection passes to its neighbour.
    void remove(const model::RequestId& id);
    void clear();

signals:
    /// The requests, the filter or the selection.
    void changed();

private:
    void settle();

    RequestListModel* m_requests;
    QueueFilter* m_filter;
    QueueFilterBar* m_filterBar;
    QListView* m_list;
};

} // namespace countersign::ui
