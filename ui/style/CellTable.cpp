#include "ui/style/CellTable.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>

namespace countersign::ui {
namespace {

constexpr int barWidth = 140;
constexpr int widestColumn = 380;

Tone toneAt(const QModelIndex& index, TableRole role)
{
    return index.data(role).value<Tone>();
}

void paintShare(QPainter& painter, const QRect& area, qreal share, Tone tone)
{
    constexpr qreal thickness = 6;
    QRectF bar(area.left() + smallGap, area.center().y() - thickness / 2 + 1, barWidth, thickness);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(ruleColor());
    painter.drawRoundedRect(bar, thickness / 2, thickness / 2);
    if (share > 0) {
        bar.setWidth(std::max(thickness, barWidth * std::min(share, 1.0)));
        painter.setBrush(inkOf(tone));
        painter.drawRoundedRect(bar, thickness / 2, thickness / 2);
    }
    painter.restore();
}

class ToneDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        if (const QVariant share = index.data(ShareRole); share.isValid()) {
            paintShare(*painter, option.rect, share.toReal(), toneAt(index, InkRole));
        }
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const int content =
            index.data(ShareRole).isValid() ? barWidth : QStyledItemDelegate::sizeHint(option, index).width();
        return {std::min(content, widestColumn) + pageMargin, option.fontMetrics.height() + gap};
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        option->palette.setColor(QPalette::Text, inkOf(toneAt(index, InkRole)));
        if (index.data(WashRole).isValid()) {
            option->backgroundBrush = washOf(toneAt(index, WashRole));
        }
    }
};

} // namespace

CellTable::CellTable(const QStringList& headings)
    : m_cells(new QStandardItemModel(this))
{
    m_cells->setHorizontalHeaderLabels(headings);
    QTreeView::setModel(m_cells);
    setItemDelegate(new ToneDelegate(this));
    setFrameShape(QFrame::NoFrame);
    setEditTriggers(NoEditTriggers);
    setRootIsDecorated(false);
    setItemsExpandable(false);
    setUniformRowHeights(true);
    setHorizontalScrollMode(ScrollPerPixel);
    header()->setSectionsMovable(false);
    setSelectionMode(NoSelection);
}

void CellTable::fit()
{
    expandAll();
    header()->resizeSections(QHeaderView::ResizeToContents);
}

QStandardItem* cell(const QString& text, Tone ink)
{
    auto* item = new QStandardItem(text);
    item->setData(QVariant::fromValue(ink), InkRole);
    item->setToolTip(plainToolTip(text));
    return item;
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text : QStringLiteral("<p style='white-space:pre-wrap'>%1</p>").arg(text.toHtmlEscaped());
}

} // namespace countersign::ui
