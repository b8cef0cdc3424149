#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/queue/RequestBrowser.h"

namespace countersign::ui {

/// The undecided requests. New ones join at the end, so nothing moves under the pointer.
class QueuePage : public RequestBrowser {
    Q_OBJECT

public:
    QueuePage(GateLink& link, KeyHolder& keys);

signals:
    void sizeChanged(int undecided);

private:
    void follow(const model::RequestSummary& summary);
    void fetchTitle(const model::RequestId& id);
};

} // namespace countersign::ui
