#pragma once

#include "model/History.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;

namespace countersign::ui {

class PeriodBox;

/// A row of choices that narrow the history.
class FilterBar : public QWidget {
    Q_OBJECT

public:
    FilterBar();

    /// All of it but the text.
    model::HistoryFilter filter() const;
    PeriodBox& period() const { return *m_period; }

    /// What is chosen stays so.
    void setChoices(const model::FilterChoices& choices);
    /// Sends no signal.
    void reset();

signals:
    void changed();

private:
    QComboBox* addBox(const char* name, const QString& subject);

    QHBoxLayout* m_row;
    PeriodBox* m_period;
    QComboBox* m_kind;
    QComboBox* m_target;
    QComboBox* m_agent;
    QComboBox* m_approver;
    QComboBox* m_class;
    QComboBox* m_verdict;
    QComboBox* m_outcome;
};

} // namespace countersign::ui
