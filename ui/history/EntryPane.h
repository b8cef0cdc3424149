#pragma once

#include "model/History.h"
#include "ui/link/GateLink.h"

#include <QStackedWidget>

namespace countersign::ui {

class RequestPane;

/// Shows one line of the history in full: a request as its review, and anything else as its details.
class EntryPane : public QStackedWidget {
public:
    explicit EntryPane(GateLink& link);

    void open(const model::HistoryLine& line);
    /// Closes what is open.
    void showNotice(const Notice& notice);

    /// Of what is open, or 0.
    std::int64_t sequence() const { return m_sequence; }

private:
    void receive(const control::ReplyBody& reply);

    GateLink& m_link;
    Placeholder* m_placeholder;
    RequestPane* m_request;
    QWidget* m_review;
    QWidget* m_entry = nullptr;
    std::int64_t m_sequence = 0;
};

} // namespace countersign::ui
