#pragma once

#include "ui/queue/QueueFilter.h"
#include "ui/style/EntryDelegate.h"

namespace countersign::ui {

/// Draws the undecided requests that `filter` lets through.
class RequestDelegate : public EntryDelegate {
public:
    RequestDelegate(const RequestListModel& requests, const QueueFilter& filter);

protected:
    Lines linesAt(int row) const override;

private:
    const RequestListModel& m_requests;
    const QueueFilter& m_filter;
};

} // namespace countersign::ui
