#pragma once

#include "ui/style/Theme.h"

#include <QStyledItemDelegate>

class QListView;

namespace countersign::ui {

/// Draws an entry of a page's list as three lines: what, where and who, and how it stands.
class EntryDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

protected:
    /// The first line is the model's own text.
    struct Lines {
        bool isCode = false;
        QString place;
        QString standing;
        Tone tone = Tone::Neutral;
        QString time;
    };

    virtual Lines linesAt(int row) const = 0;
};

/// The list at the left of a page. It takes `delegate` as its own.
QListView* makeEntryList(const QString& accessibleName, QAbstractItemModel* entries, EntryDelegate* delegate);

} // namespace countersign::ui
