#pragma once

#include "ui/style/Theme.h"

#include <QLabel>

namespace countersign::ui {

/// The console's only label. A bare QLabel would take an agent's `<b>` or `<img>` for markup.
class Label : public QLabel {
public:
    explicit Label(const QString& text = {}, Tone tone = Tone::Neutral);

    /// A label that wraps to the width it is given, and whose text can be copied.
    static Label* paragraph(const QString& text = {}, Tone tone = Tone::Neutral);
    static Label* heading(const QString& text = {});

    void setTone(Tone tone);

    /// Hides the label for as long as it has nothing to say.
    void say(const QString& text, Tone tone);

protected:
    void changeEvent(QEvent* event) override;

private:
    Tone m_tone;
};

template <typename Object>
Object* named(const char* name, Object* object)
{
    object->setObjectName(QLatin1String(name));
    return object;
}

} // namespace countersign::ui
