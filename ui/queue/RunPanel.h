#pragma once

#include "ui/link/Document.h"
#include "ui/link/GateLink.h"
#include "ui/style/Panel.h"

namespace countersign::ui {

class Label;

/// Follows one request from the moment that it leaves the queue to its real outcome, until it is dismissed.
class RunPanel : public Panel {
public:
    /// `document` may be null. It gives the rows that were predicted.
    RunPanel(GateLink& link, const model::RequestSummary& summary, QString title, const Document* document);

    /// Whether it has ended in a way that needs no more attention.
    bool isSettled() const;

private:
    void fetch();
    void showState(model::RequestState state);
    void showRecord(const model::RequestRecord& record);

    GateLink& m_link;
    const model::RequestId m_id;
    const QString m_title;
    const model::Impact m_predicted;
    QString m_whenItRuns;
    model::RequestState m_state = model::RequestState::Approved;
    Label* m_heading;
    Label* m_detail;
};

/// The latest few of them, below the queue.
class RunPanels : public QWidget {
public:
    RunPanels();

    /// It displaces those that are settled, and the oldest where there are too many. The history keeps them all.
    void add(RunPanel* panel);

protected:
    void childEvent(QChildEvent* event) override;
};

} // namespace countersign::ui
