#include "ui/style/CellTable.h"

#include "ui/style/Wording.h"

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
    QRectF bar(area.left() + gap, area.center().y() - thickness / 2 + 1, barWidth, thickness);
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
            index.data(ShareRole).isValid() ? barWidth + gap : QStyledItemDelegate::sizeHint(option, index).width();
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

class FlatHeader : public QHeaderView {
public:
    explicit FlatHeader(QWidget* parent)
        : QHeaderView(Qt::Horizontal, parent)
    {
        setStretchLastSection(true);
    }

protected:
    /// The style would give the room beyond the last section a ground of its own.
    void paintEvent(QPaintEvent* event) override
    {
        QHeaderView::paintEvent(event);
        const QRect rest = viewport()->rect().adjusted(length() - offset(), 0, 0, 0);
        if (rest.isValid()) {
            QPainter painter(viewport());
            painter.fillRect(rest, palette().base());
            painter.fillRect(rest.left(), rest.bottom(), rest.width(), 1, ruleColor());
        }
    }

    void paintSection(QPainter* painter, const QRect& area, int section) const override
    {
        const QVariant alignment = model()->headerData(section, Qt::Horizontal, Qt::TextAlignmentRole);
        const int textMargin = style()->pixelMetric(QStyle::PM_FocusFrameHMargin) + 1;
        painter->fillRect(area, palette().base());
        painter->fillRect(area.left(), area.bottom(), area.width(), 1, ruleColor());
        painter->setPen(inkOf(Tone::Muted));
        painter->drawText(area.adjusted(textMargin, 0, -textMargin, 0),
                          alignment.isValid() ? alignment.toInt() : int{Qt::AlignLeft | Qt::AlignVCenter},
                          model()->headerData(section, Qt::Horizontal).toString());
    }

    QSize sectionSizeFromContents(int section) const override
    {
        const QString title = model()->headerData(section, Qt::Horizontal).toString();
        return {fontMetrics().horizontalAdvance(title) + pageMargin, fontMetrics().height() + gap};
    }
};

} // namespace

CellTable::CellTable(const QStringList& headings)
    : m_cells(new QStandardItemModel(this))
{
    m_cells->setHorizontalHeaderLabels(headings);
    setAccessibleName("Table: " + headings.join(", "));
    setHeader(new FlatHeader(this));
    QTreeView::setModel(m_cells);
    setItemDelegate(new ToneDelegate(this));
    setFrameShape(QFrame::NoFrame);
    setEditTriggers(NoEditTriggers);
    setRootIsDecorated(false);
    setItemsExpandable(false);
    setUniformRowHeights(true);
    setHorizontalScrollMode(ScrollPerPixel);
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

} // namespace countersign::ui
