#pragma once

#include <QString>

#include <string_view>

namespace countersign::ui {

/// A label, a cell or a tooltip lays out all of its text at once, however little of it fits.
inline constexpr qsizetype longestRemark = 600;
inline constexpr qsizetype longestName = 130;

/// Text that is already visible, with an ellipsis in place of what goes beyond `limit` characters.
QString clipped(const QString& text, qsizetype limit = longestRemark);

/// The same for one line of what an agent or a database wrote. Unlike an excerpt, it keeps its white space.
QString visibleClipped(std::string_view text, qsizetype limit = longestRemark);

} // namespace countersign::ui
