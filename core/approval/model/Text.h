#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace countersign::model {

struct Character {
    /// Absent for a byte that begins no well-formed UTF-8 sequence.
    std::optional<char32_t> codePoint;
    std::string_view bytes;
};

/// Removes the first character from `text`, which must not be empty.
Character takeCharacter(std::string_view& text);

bool isUtf8(std::string_view text);

/// `text` cut to at most `limit` characters, the last of which is an ellipsis if anything was cut.
std::string abbreviate(std::string_view text, std::size_t limit);

/// In lower case.
std::string toHex(std::string_view bytes);

/// Accepts exactly what `toHex` writes.
std::optional<std::string> fromHex(std::string_view hex);

} // namespace countersign::model
