#pragma once

#include "ui/style/Theme.h"

#include <QStandardItemModel>
#include <QTreeView>

namespace countersign::ui {

/// Item roles that a CellTable draws. Tones are resolved when painting, so that they follow the palette.
enum TableRole {
    InkRole = Qt::UserRole,
    WashRole,
    /// A share from 0 to 1, drawn as a bar.
    ShareRole,
};

/// A read-only table or tree of plain text.
class CellTable : public QTreeView {
public:
    explicit CellTable(const QStringList& headings);

    /// The item to append rows to.
    QStandardItem* root() const { return m_cells->invisibleRootItem(); }

    /// Shows every row, and fits the columns to them.
    void fit();

protected:
    void drawBranches(QPainter* /*painter*/, const QRect& /*area*/, const QModelIndex& /*index*/) const override {}

private:
    QStandardItemModel* m_cells;
};

QStandardItem* cell(const QString& text, Tone ink = Tone::Neutral);

} // namespace countersign::ui
