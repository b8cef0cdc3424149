#pragma once

#include "ui/queue/RequestListModel.h"
#include "ui/style/EntryDelegate.h"

namespace countersign::ui {

class RequestDelegate : public EntryDelegate {
public:
    explicit RequestDelegate(const RequestListModel& requests);

protected:
    Lines linesAt(int row) const override;

private:
    const RequestListModel& m_requests;
};

} // namespace countersign::ui
