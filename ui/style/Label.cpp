#include "ui/style/Label.h"

#include <QEvent>

namespace countersign::ui {

Label::Label(const QString& text, Tone tone)
    : m_tone(tone)
{
    setTextFormat(Qt::PlainText);
    setText(text);
    setTone(tone);
}

Label* Label::paragraph(const QString& text, Tone tone)
{
    auto* label = new Label(text, tone);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    // Otherwise one long word from an agent would widen the window.
    label->setMinimumWidth(1);
    return label;
}

Label* Label::heading(const QString& text)
{
    Label* label = paragraph(text);
    label->setFont(boldened(label->font(), 1.4));
    return label;
}

void Label::setTone(Tone tone)
{
    m_tone = tone;
    QPalette toned = palette();
    if (toned.color(QPalette::WindowText) != inkOf(tone)) {
        toned.setColor(QPalette::WindowText, inkOf(tone));
        setPalette(toned);
    }
}

void Label::say(const QString& text, Tone tone)
{
    setText(text);
    setTone(tone);
    setVisible(!text.isEmpty());
}

void Label::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        setTone(m_tone);
    }
    QLabel::changeEvent(event);
}

} // namespace countersign::ui
