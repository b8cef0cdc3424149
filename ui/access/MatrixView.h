#pragma once

#include "report/Matrix.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;

namespace countersign::ui {

class CellTable;
class Label;

/// What each persona can do to each relation, before and after. Faults come first, then changes.
class MatrixView : public QWidget {
public:
    explicit MatrixView(const model::Access& access);

private:
    void fill();

    std::vector<report::MatrixLine> m_lines;
    std::size_t m_operations;
    QString m_summary;
    Label* m_caption;
    QCheckBox* m_onlyMarked;
    QLineEdit* m_filter;
    CellTable* m_table;
};

} // namespace countersign::ui
