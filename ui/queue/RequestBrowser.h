#pragma once

#include "ui/queue/RequestListModel.h"
#include "ui/review/RequestPane.h"
#include "ui/style/Placeholder.h"

class QListView;
class QVBoxLayout;

namespace countersign::ui {

/// A list of requests beside the review of the selected one. It empties when the gate is lost.
class RequestBrowser : public QStackedWidget {
protected:
    RequestBrowser(GateLink& link, RequestListModel::Order order, Notice whenEmpty);

    GateLink& link() const { return m_link; }
    RequestListModel& requests() const { return *m_requests; }
    const RequestPane& pane() const { return *m_pane; }

    /// Empty while the list is.
    model::RequestId selected() const;
    void select(const model::RequestId& id);

    void addBelowList(QWidget* widget);
    void addBelowReview(QWidget* widget);

    /// What to say while the gate is connected and the list is empty.
    void setEmptyNotice(Notice notice);

private:
    void refresh();

    GateLink& m_link;
    Notice m_whenEmpty;
    RequestListModel* m_requests;
    QListView* m_list;
    RequestPane* m_pane;
    Placeholder* m_placeholder;
    QVBoxLayout* m_listColumn;
    QVBoxLayout* m_reviewColumn;
};

} // namespace countersign::ui
