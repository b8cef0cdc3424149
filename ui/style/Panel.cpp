#include "ui/style/Panel.h"

#include <QPainter>

namespace countersign::ui {

void Panel::setTone(Tone tone)
{
    m_tone = tone;
    update();
}

void Panel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(washOf(m_tone));
    painter.drawRoundedRect(rect(), cornerRadius, cornerRadius);
}

} // namespace countersign::ui
