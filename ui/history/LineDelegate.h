#pragma once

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

} // namespace countersign::ui
