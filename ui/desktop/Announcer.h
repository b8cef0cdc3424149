#pragma once

#include "ui/desktop/Notification.h"
#include "ui/link/GateLink.h"

#include <set>

namespace countersign::ui {

/// Keeps one notification about the pending requests that the operator has not yet been led to. It holds no SQL,
/// whose literals are row data, since a locked screen may show it and any program on the bus can read it.
class Announcer : public QObject {
    Q_OBJECT

public:
    explicit Announcer(const GateLink& link);

    void setEnabled(bool isEnabled);

signals:
    /// The operator has clicked the notification, and this is the oldest request in it.
    void chosen(const countersign::model::RequestId& id);

private:
    void catchUp(const std::vector<model::RequestSummary>& newestFirst);
    void follow(const model::RequestSummary& summary);
    void drop(const model::RequestId& id);
    void publish();
    void clear();

    Notification m_notification;
    /// Gathers a burst into one change of the notification.
    QTimer m_pause;
    /// No request is announced twice, even after a reconnection.
    std::set<model::RequestId> m_known;
    /// Oldest first.
    std::vector<model::RequestSummary> m_news;
    bool m_isEnabled = true;
};

} // namespace countersign::ui
