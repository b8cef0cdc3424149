#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/queue/RequestBrowser.h"

namespace countersign::ui {

/// The undecided requests. New ones join at the end, so nothing moves under the pointer. The selection follows a
/// request to the one that reviews it again.
class QueuePage : public RequestBrowser {
    Q_OBJECT

public:
    QueuePage(GateLink& link, KeyHolder& keys);

    /// Shows that request. False if it is no longer in the queue.
    bool open(const model::RequestId& id);

signals:
    void sizeChanged(int undecided);

private:
    void follow(const model::RequestSummary& summary);
    void leave(const model::RequestSummary& summary);
    void fetchTitle(const model::RequestId& id);
    void receive(const model::Request& request);

    /// The last request that left the queue while it was selected, and the one that was selected in its place.
    model::RequestId m_departed;
    model::RequestId m_standIn;
};

} // namespace countersign::ui
