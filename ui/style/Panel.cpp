#include "ui/style/Panel.h"

#include <QBoxLayout>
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

Card::Card(QWidget* content)
{
    auto* frame = new QVBoxLayout(this);
    frame->setContentsMargins(inset, inset, inset, inset);
    frame->addWidget(content);
}

void Card::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(ruleColor());
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);
}

} // namespace countersign::ui
