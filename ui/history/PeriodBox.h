#pragma once

#include "ui/history/Period.h"

#include <QComboBox>

#include <vector>

namespace countersign::ui {

/// Chooses a period: a recent one, one that is typed, or one that the timeline narrowed it to.
class PeriodBox : public QComboBox {
    Q_OBJECT

public:
    PeriodBox();

    const Period& period() const { return m_trail.back().period; }

    void narrow(os::Time since, os::Time until);
    /// Undoes the last narrowing, or else goes to all time.
    void widen();
    /// Goes to all time, without a signal.
    void reset();

signals:
    void periodChanged();

private:
    struct Choice {
        int item = 0;
        Period period;
    };

    void choose(int item);
    void askForPeriod();
    void showChoice();

    /// Never empty. The last is in force, and the others are the way back.
    std::vector<Choice> m_trail;
};

} // namespace countersign::ui
