#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/review/RequestPane.h"

class QPushButton;

namespace countersign::ui {

class QueueList;
class RunPanels;

/// The undecided requests. New ones join at the end, so nothing moves under the pointer. The selection follows a
/// request to the one that reviews it again. It empties when the gate is lost.
class QueuePage : public QWidget {
    Q_OBJECT

public:
    QueuePage(GateLink& link, KeyHolder& keys);

    /// Shows that request, even if the filter hid it. False if it is no longer in the queue.
    bool open(const model::RequestId& id);

signals:
    void sizeChanged(int undecided);

private:
    QWidget* makeDetail();
    void refresh();
    Notice selectionNotice() const;
    void follow(const model::RequestSummary& summary);
    void leave(const model::RequestSummary& summary);
    bool deservesOutcome(const model::RequestSummary& summary) const;
    void fetchDocument(const model::RequestId& id);
    void receive(const model::RequestId& id, const std::shared_ptr<const Document>& document);
    void rejectSelected();

    GateLink& m_link;
    KeyHolder& m_keys;
    QStackedWidget* m_pages;
    Placeholder* m_emptyNotice;
    QueueList* m_list;
    QStackedWidget* m_details;
    RequestPane* m_pane;
    Placeholder* m_selectionNotice;
    QPushButton* m_rejectSelected;
    RunPanels* m_runs;
    int m_size = 0;
    /// The last request that left the queue while it was selected, and the one that was selected in its place.
    model::RequestId m_departed;
    model::RequestId m_standIn;
};

} // namespace countersign::ui
