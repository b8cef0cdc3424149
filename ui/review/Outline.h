#pragma once

#include "model/Request.h"

#include <QAbstractTableModel>

class QTreeView;

namespace countersign::ui {

/// A line for each statement: the strictest class first, and within a class in the order in which they run.
class Outline : public QAbstractTableModel {
public:
    /// `statements` must outlive it.
    explicit Outline(const std::vector<model::Statement>& statements);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

    std::size_t statementAt(int row) const { return m_order.at(static_cast<std::size_t>(row)); }

private:
    const std::vector<model::Statement>& m_statements;
    std::vector<std::size_t> m_order;
};

/// It takes `outline` as its own.
QTreeView* makeOutlineView(Outline* outline);

/// `40 statements: 1 destructive, 39 schema`
QString tallyText(const std::vector<model::Statement>& statements);

} // namespace countersign::ui
