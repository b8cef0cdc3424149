#pragma once

#include "ui/queue/QueueFilter.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace countersign::ui {

class Label;

/// Chooses among the targets and agents that the queue has seen, and says how many requests that hides.
class QueueFilterBar : public QWidget {
    Q_OBJECT

public:
    QueueFilterBar();

    QueueFilter::Names names() const;
    void offerNamesOf(const model::RequestSummary& summary);
    void showHiddenCount(int hidden);
    void showAll();

signals:
    void changed();

private:
    QComboBox* m_targets;
    QComboBox* m_agents;
    Label* m_hidden;
    QPushButton* m_showAll;
};

} // namespace countersign::ui
