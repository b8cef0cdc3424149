#pragma once

#include "ui/queue/RequestListModel.h"

#include <QStyledItemDelegate>

namespace countersign::ui {

/// Draws a request as three lines: what, where and who, and how it stands.
class RequestDelegate : public QStyledItemDelegate {
public:
    RequestDelegate(const RequestListModel& requests, QObject* parent);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const RequestListModel& m_requests;
};

} // namespace countersign::ui
