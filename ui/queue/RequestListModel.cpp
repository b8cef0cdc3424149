#include "ui/queue/RequestListModel.h"

#include "report/Headline.h"
#include "report/Wording.h"
#include "ui/decide/Standing.h"
#include "ui/style/Clipped.h"
#include "ui/style/Wording.h"

#include <algorithm>

namespace countersign::ui {

int RequestListModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
}

QVariant RequestListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const auto& [summary, title, access, document] = entryAt(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return title ? *title : toQt(report::title(summary));
    case Qt::ToolTipRole:
        return plainToolTip(visibleMessage(summary.excerpt));
    case Qt::AccessibleDescriptionRole:
        return dotted({visibleClipped(summary.target, longestName), visibleClipped(summary.agent, longestName),
                       toQt(report::stateText(summary.state)), clipped(toQt(access.text)), signatureCount(summary),
                       countdownText(summary, os::now())});
    default:
        return {};
    }
}

QModelIndex RequestListModel::indexOf(const model::RequestId& id) const
{
    const auto found = std::ranges::find_if(m_entries, [&](const Entry& entry) { return entry.summary.id == id; });
    return found == m_entries.end() ? QModelIndex() : index(static_cast<int>(found - m_entries.begin()));
}

void RequestListModel::put(const model::RequestSummary& summary)
{
    if (const QModelIndex listed = indexOf(summary.id); listed.isValid()) {
        m_entries[listed.row()].summary = summary;
        emit dataChanged(listed, listed);
        return;
    }
    const auto next =
        std::ranges::find_if(m_entries, [&](const Entry& entry) { return entry.summary.created > summary.created; });
    const int row = static_cast<int>(next - m_entries.begin());
    beginInsertRows({}, row, row);
    m_entries.insert(row, {summary, std::nullopt, {}});
    endInsertRows();
}

void RequestListModel::setTitle(const model::RequestId& id, const QString& title, const report::Remark& access)
{
    if (const QModelIndex listed = indexOf(id); listed.isValid()) {
        m_entries[listed.row()].title = title;
        m_entries[listed.row()].access = access;
        emit dataChanged(listed, listed);
    }
}

void RequestListModel::setDocument(const model::RequestId& id, std::shared_ptr<const Document> document)
{
    if (const QModelIndex listed = indexOf(id); listed.isValid()) {
        m_entries[listed.row()].document = std::move(document);
    }
}

void RequestListModel::remove(const model::RequestId& id)
{
    if (const QModelIndex listed = indexOf(id); listed.isValid()) {
        beginRemoveRows({}, listed.row(), listed.row());
        m_entries.removeAt(listed.row());
        endRemoveRows();
    }
}

void RequestListModel::clear()
{
    beginResetModel();
    m_entries.clear();
    endResetModel();
}

} // namespace countersign::ui
