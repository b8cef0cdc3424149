#pragma once

#include <string>
#include <string_view>

/// Makes text from an agent or a database safe to show. The results are valid UTF-8, and plain text.
namespace countersign::report {

/// Markers stand between these brackets, so that a view can colour them. In the text itself they become markers too.
inline constexpr std::string_view markerOpen = "⟦";
inline constexpr std::string_view markerClose = "⟧";

/// For one line. Control, bidirectional and invisible characters, line breaks among them, become markers such as
/// `⟦U+202E⟧`. Bytes that are not UTF-8 become `⟦0xFF⟧`, and a long run of spaces `⟦400 spaces⟧`.
std::string visible(std::string_view text);

/// For SQL and other text of several lines. Line breaks and tabs stay, but runs of white space that could push
/// something out of sight become markers such as `⟦400 spaces⟧` and `⟦90 blank lines⟧`.
std::string visibleBlock(std::string_view text);

/// One visible line of at most `limit` characters, with each run of white space reduced to a space.
std::string visibleExcerpt(std::string_view text, std::size_t limit);

} // namespace countersign::report
