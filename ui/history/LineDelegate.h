#pragma once

#include "model/History.h"
#include "ui/style/EntryDelegate.h"

namespace countersign::ui {

class HistoryModel;

class LineDelegate : public EntryDelegate {
public:
    explicit LineDelegate(const HistoryModel& lines);

protected:
    Lines linesAt(int row) const override;

private:
    const HistoryModel& m_lines;
};

/// The start of its SQL, or else what happened.
QString firstLineOf(const model::HistoryLine& line);

/// All that is drawn of it, for a screen reader.
QString spokenTextOf(const model::HistoryLine& line);

/// Its target, agent and approvers.
QString partiesOf(const model::HistoryLine& line);

} // namespace countersign::ui
