#include "ui/window/PageBar.h"

#include "ui/style/Theme.h"

#include <QPainter>

namespace countersign::ui {

QSize PageBar::tabSizeHint(int index) const
{
    const QFontMetrics metrics(boldened(font()));
    return {metrics.horizontalAdvance(tabText(index)) + 2 * pageMargin, metrics.height() + 2 * gap + smallGap};
}

void PageBar::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    for (int index = 0; index < count(); ++index) {
        const QRect area = tabRect(index);
        const bool isCurrent = index == currentIndex();
        painter.setFont(isCurrent ? boldened(font()) : font());
        painter.setPen(inkOf(isCurrent ? Tone::Neutral : Tone::Muted));
        painter.drawText(area, Qt::AlignCenter, tabText(index));
        if (isCurrent) {
            const int thickness = hasFocus() ? 3 : 2;
            painter.fillRect(area.adjusted(gap, area.height() - thickness, -gap, 0), inkOf(Tone::Neutral));
        }
    }
}

} // namespace countersign::ui
