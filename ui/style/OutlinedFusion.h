#pragma once

#include <QProxyStyle>

namespace countersign::ui {

/// Fusion outlines a control in a darker shade of the window, which hides empty boxes and fields in a dark palette.
/// This outlines them in a lighter one there.
class OutlinedFusion : public QProxyStyle {
public:
    OutlinedFusion();

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returned) const override;
};

} // namespace countersign::ui
