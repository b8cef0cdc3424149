#include "ui/style/ElidedLabel.h"

#include <QPainter>

namespace countersign::ui {

ElidedLabel::ElidedLabel()
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/)
{
    const QRect area = contentsRect();
    QPainter(this).drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                            fontMetrics().elidedText(text(), Qt::ElideRight, area.width()));
}

} // namespace countersign::ui
