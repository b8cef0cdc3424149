#pragma once

#include "model/Gap.h"

#include <QAbstractListModel>

namespace countersign::ui {

/// The open gaps. A row that is in the list never moves past another.
class GapListModel : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

    const model::Gap& gapAt(int row) const { return m_gaps.at(row); }

    /// Those that are new join at the end.
    void update(const std::vector<model::Gap>& open);

private:
    QList<model::Gap> m_gaps;
};

} // namespace countersign::ui
