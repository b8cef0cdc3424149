#include "ui/gaps/GapListModel.h"

#include "ui/gaps/GapWording.h"
#include "ui/style/Wording.h"

#include <map>

namespace countersign::ui {

int GapListModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_gaps.size());
}

QVariant GapListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const model::Gap& open = gapAt(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return titleOf(open);
    case Qt::ToolTipRole:
        return plainToolTip(visibleMessage(open.finding.message));
    case Qt::AccessibleDescriptionRole:
        return dotted({visibleText(open.target), visibleMessage(open.finding.message)});
    default:
        return {};
    }
}

void GapListModel::update(const std::vector<model::Gap>& open)
{
    std::map<std::string_view, const model::Gap*> unlisted;
    for (const model::Gap& each : open) {
        unlisted.emplace(each.id, &each);
    }
    for (int row = rowCount() - 1; row >= 0; --row) {
        const auto listed = unlisted.extract(gapAt(row).id);
        if (!listed) {
            beginRemoveRows({}, row, row);
            m_gaps.removeAt(row);
            endRemoveRows();
        } else if (*listed.mapped() != gapAt(row)) {
            m_gaps[row] = *listed.mapped();
            emit dataChanged(index(row), index(row));
        }
    }
    for (const model::Gap& each : open) {
        if (unlisted.contains(each.id)) {
            beginInsertRows({}, rowCount(), rowCount());
            m_gaps.append(each);
            endInsertRows();
        }
    }
}

} // namespace countersign::ui
