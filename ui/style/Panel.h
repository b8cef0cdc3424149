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

} // namespace countersign::ui
