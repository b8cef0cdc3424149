#include "model/Text.h"

#include <array>

namespace countersign::model {
namespace {

constexpr std::string_view hexDigits = "0123456789abcdef";

/// The length of the multi-byte sequence that begins with this byte, or 0.
std::size_t sequenceLength(unsigned char lead)
{
    if (lead < 0xC0 || lead >= 0xF8) {
        return 0;
    }
    return lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
}

Character firstCharacter(std::string_view text)
{
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return {lead, text.substr(0, 1)};
    }
    const Character stray{std::nullopt, text.substr(0, 1)};
    const std::size_t length = sequenceLength(lead);
    if (length == 0 || length > text.size()) {
        return stray;
    }
    char32_t codePoint = lead & (0x7FU >> length);
    for (const char next : text.substr(1, length - 1)) {
        const auto byte = static_cast<unsigned char>(next);
        if ((byte & 0xC0U) != 0x80) {
            return stray;
        }
        codePoint = (codePoint << 6U) | (byte & 0x3FU);
    }
    constexpr std::array<char32_t, 5> leastOfLength{0, 0, 0x80, 0x800, 0x10000};
    const bool isSurrogate = codePoint >= 0xD800 && codePoint <= 0xDFFF;
    if (codePoint < leastOfLength[length] || codePoint > 0x10FFFF || isSurrogate) {
        return stray;
    }
    return {codePoint, text.substr(0, length)};
}

} // namespace

Character takeCharacter(std::string_view& text)
{
    const Character character = firstCharacter(text);
    text.remove_prefix(character.bytes.size());
    return character;
}

bool isUtf8(std::string_view text)
{
    while (!text.empty()) {
        if (static_cast<unsigned char>(text.front()) < 0x80) {
            text.remove_prefix(1);
        } else if (!takeCharacter(text).codePoint) {
            return false;
        }
    }
    return true;
}

std::string abbreviate(std::string_view text, std::size_t limit)
{
    std::string_view rest = text;
    std::size_t lastStart = 0;
    for (std::size_t taken = 0; taken < limit && !rest.empty(); ++taken) {
        lastStart = text.size() - rest.size();
        takeCharacter(rest);
    }
    return rest.empty() ? std::string(text) : std::string(text.substr(0, lastStart)) + "…";
}

std::string toHex(std::string_view bytes)
{
    std::string hex;
    hex.reserve(2 * bytes.size());
    for (const char character : bytes) {
        const auto byte = static_cast<unsigned char>(character);
        hex += hexDigits[byte / 16U];
        hex += hexDigits[byte % 16U];
    }
    return hex;
}

std::optional<std::string> fromHex(std::string_view hex)
{
    if (hex.size() % 2 != 0 || hex.find_first_not_of(hexDigits) != std::string_view::npos) {
        return std::nullopt;
    }
    std::string bytes;
    for (std::size_t index = 0; index < hex.size(); index += 2) {
        bytes += static_cast<char>(hexDigits.find(hex[index]) * 16 + hexDigits.find(hex[index + 1]));
    }
    return bytes;
}

} // namespace countersign::model
