#include "ui/style/EntryDelegate.h"

#include <QListView>
#include <QPainter>

namespace countersign::ui {
namespace {

constexpr int lineGap = 4;
constexpr int markWidth = 3;

void drawElided(QPainter& painter, const QRect& line, const QString& text, Tone tone,
                Qt::Alignment side = Qt::AlignLeft)
{
    painter.setPen(inkOf(tone));
    painter.drawText(line, static_cast<int>(side | Qt::AlignVCenter),
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, line.width()));
}

} // namespace

void EntryDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Lines lines = linesAt(index.row());
    const QRect& area = option.rect;
    painter->save();
    painter->setLayoutDirection(Qt::LeftToRight);
    if (option.state.testFlag(QStyle::State_Selected)) {
        const bool hasFocus = option.state.testFlag(QStyle::State_HasFocus);
        painter->fillRect(area, washOf(Tone::Muted));
        painter->fillRect(area.left(), area.top(), markWidth, area.height(),
                          inkOf(hasFocus ? Tone::Neutral : Tone::Muted));
    }
    painter->fillRect(area.left(), area.bottom(), area.width(), 1, ruleColor());

    const int lineHeight = option.fontMetrics.height();
    const QRect line(area.left() + gap + markWidth, area.top() + gap, area.width() - 2 * gap - markWidth, lineHeight);
    painter->setFont(lines.isCode ? codeFont() : boldened(option.font));
    drawElided(*painter, line, index.data().toString(), Tone::Neutral);

    painter->setFont(option.font);
    QRect place = line.translated(0, lineHeight + lineGap);
    QRect standing = place.translated(0, lineHeight + lineGap);
    // The time gives way to a standing that needs its whole line.
    const int timeWidth = option.fontMetrics.horizontalAdvance(lines.time) + smallGap;
    QRect& shared = option.fontMetrics.horizontalAdvance(lines.standing) + timeWidth > line.width() ? place : standing;
    drawElided(*painter, shared, lines.time, Tone::Muted, Qt::AlignRight);
    shared.setRight(shared.right() - timeWidth);
    drawElided(*painter, place, lines.place, Tone::Muted);
    drawElided(*painter, standing, lines.standing, lines.tone);
    painter->restore();
}

QSize EntryDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const
{
    return {0, 3 * option.fontMetrics.height() + 2 * lineGap + 2 * gap};
}

QListView* makeEntryList(const QString& accessibleName, QAbstractItemModel* entries, EntryDelegate* delegate)
{
    auto* list = new QListView;
    delegate->setParent(list);
    list->setAccessibleName(accessibleName);
    list->setModel(entries);
    list->setItemDelegate(delegate);
    list->setFrameShape(QFrame::NoFrame);
    list->setUniformItemSizes(true);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list->setMinimumWidth(list->fontMetrics().averageCharWidth() * 30);
    return list;
}

} // namespace countersign::ui
