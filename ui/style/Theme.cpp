#include "ui/style/Theme.h"

#include "ui/style/OutlinedFusion.h"

#include <QApplication>
#include <QFontDatabase>

namespace countersign::ui {
namespace {

struct Shades {
    QColor window;
    QColor base;
    QColor button;
    QColor text;
    QColor selection;
};

QColor blend(const QColor& ground, const QColor& tint, float share)
{
    const auto mix = [share](float from, float to) { return from + (to - from) * share; };
    return QColor::fromRgbF(mix(ground.redF(), tint.redF()), mix(ground.greenF(), tint.greenF()),
                            mix(ground.blueF(), tint.blueF()));
}

QPalette paletteOf(const Shades& shades)
{
    QPalette palette(shades.button, shades.window);
    palette.setColor(QPalette::Base, shades.base);
    palette.setColor(QPalette::AlternateBase, shades.window);
    palette.setColor(QPalette::ToolTipBase, shades.base);
    palette.setColor(QPalette::Highlight, shades.selection);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, blend(shades.base, shades.text, 0.5F));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, shades.text);
        palette.setColor(QPalette::Disabled, role, blend(shades.window, shades.text, 0.4F));
    }
    return palette;
}

QColor forScheme(QRgb onLight, QRgb onDark)
{
    return isDark() ? onDark : onLight;
}

void useStyle(const QString& name)
{
    if (name == "fusion") {
        if (dynamic_cast<OutlinedFusion*>(QApplication::style()) == nullptr) {
            QApplication::setStyle(new OutlinedFusion);
        }
    } else if (QApplication::style()->name() != name) {
        QApplication::setStyle(name);
    }
}

} // namespace

QString schemeName(Scheme scheme)
{
    if (scheme == Scheme::System) {
        return "system";
    }
    return scheme == Scheme::Light ? "light" : "dark";
}

std::optional<Scheme> schemeNamed(const QString& name)
{
    for (const Scheme scheme : {Scheme::System, Scheme::Light, Scheme::Dark}) {
        if (schemeName(scheme) == name) {
            return scheme;
        }
    }
    return std::nullopt;
}

bool isDark()
{
    return QApplication::palette().color(QPalette::Window).lightness() < 128;
}

void applyScheme(Scheme scheme)
{
    static const QString systemStyle = QApplication::style()->name();
    if (scheme == Scheme::System) {
        useStyle(systemStyle);
        // A palette that sets no colour leaves them all to the desktop.
        QApplication::setPalette(QPalette());
        return;
    }
    // Only Fusion draws every control from the palette.
    useStyle("fusion");
    QApplication::setPalette(scheme == Scheme::Light ? paletteOf({0xf6f7f8, 0xffffff, 0xf6f7f8, 0x1f2328, 0x56657a})
                                                     : paletteOf({0x222428, 0x191a1d, 0x33363c, 0xe4e6ea, 0x5d6c82}));
}

QColor inkOf(Tone tone)
{
    const QPalette palette = QApplication::palette();
    switch (tone) {
    case Tone::Muted:
        return blend(palette.color(QPalette::Window), palette.color(QPalette::WindowText), 0.68F);
    case Tone::Good:
        return forScheme(0x17692f, 0x6fd08c);
    case Tone::Caution:
        return forScheme(0x855400, 0xe8b64f);
    case Tone::Danger:
        return forScheme(0xb81f2a, 0xff8b84);
    case Tone::Neutral:
        break;
    }
    return palette.color(QPalette::WindowText);
}

QColor washOf(Tone tone)
{
    const QColor tint = tone == Tone::Caution ? QColor(0xe8a200) : inkOf(tone);
    return blend(QApplication::palette().color(QPalette::Base), tint,
                 isDark() || tone == Tone::Caution ? 0.17F : 0.11F);
}

QColor ruleColor()
{
    return blend(QApplication::palette().color(QPalette::Window), inkOf(Tone::Neutral), 0.16F);
}

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QFont boldened(QFont font, qreal scale)
{
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * scale);
    return font;
}

} // namespace countersign::ui
