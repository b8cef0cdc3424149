#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

#include <optional>

namespace countersign::ui {

/// How much risk something carries. It is the only source of colour in the console, and always comes with words.
enum class Tone { Neutral, Muted, Good, Caution, Danger };

enum class Scheme { System, Light, Dark };

inline constexpr int pageMargin = 20;
inline constexpr int gap = 12;
inline constexpr int smallGap = 6;
inline constexpr int textInset = 3;
inline constexpr int cornerRadius = 6;

/// `system`, `light` or `dark`.
QString schemeName(Scheme scheme);
std::optional<Scheme> schemeNamed(const QString& name);

void applyScheme(Scheme scheme);
bool isDark();

/// The colour of text, in the application's present palette.
QColor inkOf(Tone tone);

/// A background on which both ordinary text and the tone's ink can be read.
QColor washOf(Tone tone);

QColor ruleColor();

QFont codeFont();
QFont boldened(QFont font, qreal scale = 1.0);

} // namespace countersign::ui
