#include "ui/style/OutlinedFusion.h"

#include "ui/style/Theme.h"

#include <QStyleOption>

namespace countersign::ui {
namespace {

/// Fusion derives a control's outline from the window's colour, and that of a focused one from the highlight.
template <typename Option>
Option outlinedFrom(const QColor& shade, Option option)
{
    option.palette.setColor(QPalette::Window, shade);
    option.palette.setColor(QPalette::Highlight, inkOf(Tone::Neutral));
    return option;
}

} // namespace

OutlinedFusion::OutlinedFusion()
    : QProxyStyle("fusion")
{
}

void OutlinedFusion::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                                   const QWidget* widget) const
{
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    if (isDark() && button != nullptr && (element == PE_IndicatorCheckBox || element == PE_IndicatorRadioButton)) {
        const QStyleOptionButton box = outlinedFrom(inkOf(Tone::Muted), *button);
        QProxyStyle::drawPrimitive(element, &box, painter, widget);
    } else if (isDark() && element == PE_FrameLineEdit) {
        const QStyleOption field = outlinedFrom(inkOf(Tone::Muted).darker(150), *option);
        QProxyStyle::drawPrimitive(element, &field, painter, widget);
    } else {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

int OutlinedFusion::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                              QStyleHintReturn* returned) const
{
    // Etching blurs light text.
    return hint == SH_EtchDisabledText ? 0 : QProxyStyle::styleHint(hint, option, widget, returned);
}

} // namespace countersign::ui
