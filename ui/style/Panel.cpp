#include "ui/style/Panel.h"

#include <QBoxLayout>
#include <QPainter>

namespace countersign::ui {
namespace {

void paintGround(QWidget& widget, const QColor& fill, const QColor& outline)
{
    QPainter painter(&widget);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(outline);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);
}

} // namespace

void Panel::setTone(Tone tone)
{
    m_tone = tone;
    update();
}

void Panel::paintEvent(QPaintEvent* /*event*/)
{
    // In some palettes the muted wash is the window's own colour.
    paintGround(*this, washOf(m_tone), m_tone == Tone::Muted ? ruleColor() : washOf(m_tone));
}

Card::Card(QWidget* content)
{
    auto* frame = new QVBoxLayout(this);
    frame->setContentsMargins(inset, inset, inset, inset);
    frame->addWidget(content);
}

void Card::paintEvent(QPaintEvent* /*event*/)
{
    paintGround(*this, palette().color(QPalette::Base), ruleColor());
}

} // namespace countersign::ui
