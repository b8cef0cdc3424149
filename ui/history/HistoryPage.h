#pragma once

#include "ui/queue/RequestBrowser.h"

class QPushButton;

namespace countersign::ui {

/// The requests that no longer wait for a decision, newest first and a page at a time.
class HistoryPage : public RequestBrowser {
public:
    explicit HistoryPage(GateLink& link);

private:
    void fetchPage();
    void receive(const control::RequestList& page);
    void follow(const model::RequestSummary& summary);

    QPushButton* m_older;
    /// The end of the last page, while there are more.
    std::optional<model::RequestSummary> m_oldest;
};

} // namespace countersign::ui
