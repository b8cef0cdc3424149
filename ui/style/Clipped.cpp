#include "ui/style/Clipped.h"

#include "ui/style/Wording.h"

namespace countersign::ui {

QString clipped(const QString& text, qsizetype limit)
{
    if (text.size() <= limit) {
        return text;
    }
    return text.first(text.at(limit).isLowSurrogate() ? limit - 1 : limit) + "…";
}

QString visibleClipped(std::string_view text, qsizetype limit)
{
    constexpr std::size_t mostBytesPerCharacter = 4;
    const std::string_view start = text.substr(0, static_cast<std::size_t>(limit + 1) * mostBytesPerCharacter);
    const QString shown = visibleText(start);
    // A long run of spaces shrinks to a marker, so text that was cut can still be short.
    return clipped(start.size() < text.size() ? shown + "…" : shown, limit);
}

} // namespace countersign::ui
