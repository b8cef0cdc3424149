#pragma once

#include "model/RequestRecord.h"
#include "report/Remarks.h"
#include "ui/link/Document.h"

#include <QAbstractListModel>

#include <memory>

namespace countersign::ui {

/// Undecided requests, in the order in which they were made. A row that is in the list never moves past another.
class RequestListModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

    const model::RequestSummary& summaryAt(int row) const { return entryAt(row).summary; }

    /// Whether the row shows what the request does, rather than the start of its SQL.
    bool hasTitleAt(int row) const { return entryAt(row).title.has_value(); }

    /// What the access check has to say, once the row has its title.
    const report::Remark& accessAt(int row) const { return entryAt(row).access; }

    /// Null until it has been set.
    const std::shared_ptr<const Document>& documentAt(int row) const { return entryAt(row).document; }

    /// Invalid if the request is not listed.
    QModelIndex indexOf(const model::RequestId& id) const;

    /// Adds or updates a request that is the newest of those made in its second.
    void put(const model::RequestSummary& summary);

    void setTitle(const model::RequestId& id, const QString& title, const report::Remark& access = {});
    void setDocument(const model::RequestId& id, std::shared_ptr<const Document> document);
    void remove(const model::RequestId& id);
    void clear();

private:
    struct Entry {
        model::RequestSummary summary;
        std::optional<QString> title;
        report::Remark access;
        std::shared_ptr<const Document> document;
    };

    const Entry& entryAt(int row) const { return m_entries.at(row); }

    QList<Entry> m_entries;
};

} // namespace countersign::ui
