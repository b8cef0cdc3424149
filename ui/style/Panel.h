#pragma once

#include "ui/style/Theme.h"

#include <QWidget>

namespace countersign::ui {

/// A rounded, tinted ground for the widgets laid out on it.
class Panel : public QWidget {
public:
    void setTone(Tone tone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Muted;
};

/// Frames `content`, which lies on the palette's base colour.
class Card : public QWidget {
public:
    static constexpr int inset = 9;

    explicit Card(QWidget* content);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace countersign::ui
