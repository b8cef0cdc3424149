#include "ui/history/HistoryModel.h"

#include "ui/history/HistoryWording.h"

#include <algorithm>
#include <utility>

namespace countersign::ui {

HistoryModel::HistoryModel(GateLink& link, QObject* parent)
    : QAbstractListModel(parent)
    , m_link(link)
{
    connect(&link, &GateLink::changed, this, &HistoryModel::follow);
}

int HistoryModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_sequences.size());
}

QVariant HistoryModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::AccessibleTextRole)) {
        return {};
    }
    const model::HistoryLine* line = lineAt(index.row());
    if (line == nullptr) {
        return QString("Reading…");
    }
    return role == Qt::DisplayRole ? firstLineOf(*line) : spokenTextOf(*line);
}

bool HistoryModel::canFetchMore(const QModelIndex& parent) const
{
    return !parent.isValid() && m_hasOlder && !m_isSearching && m_problem.isEmpty();
}

void HistoryModel::fetchMore(const QModelIndex& parent)
{
    if (canFetchMore(parent)) {
        m_wantsOlder = true;
        proceed();
    }
}

const model::HistoryLine* HistoryModel::lineAt(int row) const
{
    const auto held = m_lines.find(m_sequences.value(row));
    return held == m_lines.end() ? nullptr : &held->second;
}

int HistoryModel::rowOf(std::int64_t sequence) const
{
    return static_cast<int>(std::ranges::lower_bound(m_sequences, sequence, std::greater()) - m_sequences.begin());
}

QModelIndex HistoryModel::indexOf(std::int64_t sequence) const
{
    const int row = rowOf(sequence);
    return row < rowCount() && m_sequences.at(row) == sequence ? index(row) : QModelIndex();
}

void HistoryModel::search(model::HistoryFilter filter)
{
    m_filter = std::move(filter);
    ++m_searches;
    m_isSearching = true;
    m_problem.clear();
    refresh();
    emit statusChanged();
}

void HistoryModel::refresh()
{
    m_wantsNewer = true;
    proceed();
}

void HistoryModel::lookAt(int row)
{
    m_rowInView = std::max(0, row);
    proceed();
}

void HistoryModel::clear()
{
    ++m_searches;
    m_wantsNewer = m_isSearching = false;
    m_problem.clear();
    replace({});
    emit statusChanged();
}

std::optional<control::SearchHistory> HistoryModel::takeNextCall()
{
    if (std::exchange(m_wantsNewer, false)) {
        return control::SearchHistory{m_filter, {}, pageSize};
    }
    if (!m_problem.isEmpty()) {
        return std::nullopt;
    }
    for (int row = std::max(0, m_rowInView - pageSize / 2); row < std::min(rowCount(), m_rowInView + pageSize); ++row) {
        if (lineAt(row) == nullptr) {
            // From a little above, since the view may be on its way up.
            const int start = row < m_rowInView ? std::max(0, row - pageSize / 2) : row;
            return control::SearchHistory{m_filter, m_sequences.at(start) + 1, pageSize};
        }
    }
    if (m_wantsOlder && m_hasOlder && !m_sequences.empty()) {
        return control::SearchHistory{m_filter, m_sequences.constLast(), pageSize};
    }
    return std::nullopt;
}

void HistoryModel::proceed()
{
    if (const auto call = m_isCalling ? std::nullopt : takeNextCall()) {
        m_isCalling = true;
        m_link.call(*call, this, [this, asked = *call, search = m_searches](const control::ReplyBody& reply) {
            if (search == m_searches) {
                receive(asked, reply);
            }
            m_isCalling = false;
            proceed();
        });
    }
}

void HistoryModel::receive(const control::SearchHistory& call, const control::ReplyBody& reply)
{
    const auto* page = std::get_if<model::HistoryLines>(&reply);
    m_problem = page == nullptr ? failureText(reply) : QString();
    if (std::exchange(m_isSearching, false)) {
        replace(page == nullptr ? model::HistoryLines() : *page);
    } else if (page != nullptr) {
        merge(call, *page);
    }
    emit statusChanged();
}

void HistoryModel::replace(const model::HistoryLines& page)
{
    beginResetModel();
    m_sequences.clear();
    m_lines.clear();
    for (const model::HistoryLine& line : page.lines) {
        m_sequences << line.sequence;
        m_lines[line.sequence] = line;
    }
    m_rowInView = 0;
    m_hasOlder = page.hasMore;
    m_wantsOlder = m_isBehind = false;
    endResetModel();
}

void HistoryModel::merge(const control::SearchHistory& call, const model::HistoryLines& page)
{
    const std::int64_t last = page.hasMore && !page.lines.empty() ? page.lines.back().sequence : 0;
    if (!call.before && !m_sequences.empty() && last > m_sequences.constFirst()) {
        m_isBehind = true;
        return;
    }
    if (m_sequences.empty() || last < m_sequences.constLast()) {
        m_hasOlder = last > 0;
        m_wantsOlder = false;
    }
    const int listed = rowCount();
    list(page.lines);
    if (call.before) {
        unlistMissing(*call.before, last);
    } else if (rowCount() > listed) {
        emit grown();
    }
    forgetDistantLines();
    if (!m_sequences.empty()) {
        emit dataChanged(index(0), index(rowCount() - 1));
    }
}

void HistoryModel::list(const std::vector<model::HistoryLine>& lines)
{
    for (const model::HistoryLine& line : lines) {
        m_lines[line.sequence] = line;
    }
    for (auto line = lines.begin(); line != lines.end();) {
        if (indexOf(line->sequence).isValid()) {
            ++line;
            continue;
        }
        const int row = rowOf(line->sequence);
        const std::int64_t below = m_sequences.value(row);
        const auto end =
            std::find_if(line + 1, lines.end(), [below](const auto& next) { return next.sequence <= below; });
        const auto count = static_cast<int>(end - line);
        beginInsertRows({}, row, row + count - 1);
        std::transform(line, end, m_sequences.insert(m_sequences.constBegin() + row, count, 0),
                       [](const auto& added) { return added.sequence; });
        m_rowInView += row < m_rowInView ? count : 0;
        endInsertRows();
        line = end;
    }
}

/// A request may have ceased to meet the filter while its line was not held, and would be asked for without end.
void HistoryModel::unlistMissing(std::int64_t before, std::int64_t last)
{
    for (int row = rowOf(last - 1) - 1; row >= 0 && m_sequences.at(row) < before; --row) {
        if (lineAt(row) == nullptr) {
            beginRemoveRows({}, row, row);
            m_sequences.removeAt(row);
            endRemoveRows();
        }
    }
}

void HistoryModel::forgetDistantLines()
{
    std::erase_if(m_lines, [this](const auto& held) { return std::abs(rowOf(held.first) - m_rowInView) > reach; });
}

void HistoryModel::follow(const model::RequestSummary& summary)
{
    for (auto& [sequence, line] : m_lines) {
        if (line.request && line.request->id == summary.id) {
            line.request = summary;
            line.approvers = summary.approvers;
            line.verdict = summary.verdict;
            emit dataChanged(indexOf(sequence), indexOf(sequence));
            return;
        }
    }
}

} // namespace countersign::ui
