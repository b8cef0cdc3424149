#pragma once

#include "model/History.h"
#include "ui/link/GateLink.h"

#include <QAbstractListModel>

#include <map>

namespace countersign::ui {

/// The lines that meet a filter, newest first, fetched a page at a time. A row that has been listed keeps only its
/// sequence number while it is far from view, and its line is fetched again when the view returns.
class HistoryModel : public QAbstractListModel {
    Q_OBJECT

public:
    static constexpr int pageSize = 100;
    /// How far from the row in view lines are held.
    static constexpr int reach = 300;

    HistoryModel(GateLink& link, QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool canFetchMore(const QModelIndex& parent) const override;
    void fetchMore(const QModelIndex& parent) override;

    /// Null while the line is not held.
    const model::HistoryLine* lineAt(int row) const;
    /// Invalid if it is not listed.
    QModelIndex indexOf(std::int64_t sequence) const;

    /// The rows of the last search stay until the answer replaces them.
    void search(model::HistoryFilter filter);
    /// Adds what has happened since, and tries again whatever failed.
    void refresh();
    void lookAt(int row);
    void clear();

    bool isSearching() const { return m_isSearching; }
    /// More has happened than a page holds, so that only a new search can show it.
    bool isBehind() const { return m_isBehind; }
    /// Why the last call failed, or empty.
    const QString& problem() const { return m_problem; }

signals:
    /// One of the three above may have changed.
    void statusChanged();
    /// `refresh` found something new.
    void grown();

private:
    std::optional<control::SearchHistory> takeNextCall();
    void proceed();
    void receive(const control::SearchHistory& call, const control::ReplyBody& reply);
    void replace(const model::HistoryLines& page);
    void merge(const control::SearchHistory& call, const model::HistoryLines& page);
    void list(const std::vector<model::HistoryLine>& lines);
    void unlistMissing(std::int64_t before, std::int64_t last);
    void forgetDistantLines();
    void follow(const model::RequestSummary& summary);
    /// Where it is, or where it would go.
    int rowOf(std::int64_t sequence) const;

    GateLink& m_link;
    model::HistoryFilter m_filter;
    /// One for each row, descending.
    QList<std::int64_t> m_sequences;
    std::map<std::int64_t, model::HistoryLine> m_lines;
    int m_rowInView = 0;
    /// Tells the answers to this search from those to earlier ones.
    std::uint64_t m_searches = 0;
    /// There is one call at a time, so that typing cannot queue up searches at the gate.
    bool m_isCalling = false;
    bool m_isSearching = false;
    bool m_wantsNewer = false;
    bool m_wantsOlder = false;
    bool m_hasOlder = false;
    bool m_isBehind = false;
    QString m_problem;
};

} // namespace countersign::ui
