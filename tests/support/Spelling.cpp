#include "support/Spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

namespace countersign::test {
namespace {

bool isWordCharacter(char character)
{
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

std::string_view takePatternToken(std::string_view& pattern)
{
    std::size_t size = 1;
    if (pattern.front() == '\'' || pattern.front() == '`') {
        size = pattern.find(pattern.front(), 1) + 1;
    } else if (isWordCharacter(pattern.front())) {
        size = static_cast<std::size_t>(std::ranges::find_if_not(pattern, isWordCharacter) - pattern.begin());
    } else if (pattern.starts_with("@@")) {
        size = 2;
    }
    if (size == 0) {
        throw std::invalid_argument("a quote is left open in " + std::string(pattern));
    }
    const auto token = pattern.substr(0, size);
    pattern.remove_prefix(size);
    return token;
}

/// Has dice of its own, so that a longer token does not change how the next is spelled.
class TokenSpeller {
public:
    explicit TokenSpeller(std::minstd_rand::result_type seed)
        : m_dice(seed)
    {
    }

    bool oneIn(unsigned count) { return roll(count) == 0; }

    std::string gap()
    {
        // Most would swallow or split what follows, for a scanner that got comments wrong.
        constexpr auto gaps = std::to_array<std::string_view>(
            {"\n", "\t", "\r\n", "\f", "  ", "/**/", "/* ' */", "/* \" */", "/* $$ */", "/* -- */", "/*/ ; */",
             "/* /* ; */ ' */", "/* é */", "--\n", "-- ';\n", "-- /*\n", "-- \\\n", "-- $$\r"});
        return std::string(oneIn(4) ? gaps.at(roll(gaps.size())) : " ");
    }

    std::string keyword(std::string_view word)
    {
        const std::size_t style = roll(3);
        std::string spelled;
        for (const unsigned char letter : word) {
            const bool isUpper = style == 0 || (style == 1 && oneIn(2));
            spelled += static_cast<char>(isUpper ? std::toupper(letter) : std::tolower(letter));
        }
        return spelled;
    }

    std::string name(std::string_view word)
    {
        switch (roll(8)) {
        case 0:
        case 1:
            return fmt::format("\"{}\"", word);
        case 2:
            return withUnicodeEscapes(word, '"');
        default:
            return keyword(word);
        }
    }

    std::string string(std::string_view text)
    {
        switch (roll(8)) {
        case 0:
            return text.find('$') == std::string_view::npos ? fmt::format("$${}$$", text) : tagged(text);
        case 1:
            return tagged(text);
        case 2:
            return withBackslashEscapes(text);
        case 3:
            return withUnicodeEscapes(text, '\'');
        case 4: {
            // Strings that a line break parts are one.
            const std::size_t half = std::min(text.find(' '), text.size());
            return fmt::format("{} \n{}", plain(text.substr(0, half)), plain(text.substr(half)));
        }
        default:
            return plain(text);
        }
    }

private:
    std::size_t roll(std::size_t sides) { return m_dice() % sides; }

    bool escapes(char character) { return isWordCharacter(character) && oneIn(5); }

    /// No string within the text can have the same size.
    static std::string tagged(std::string_view text) { return fmt::format("$q{0}${1}$q{0}$", text.size(), text); }

    static std::string plain(std::string_view text)
    {
        std::string spelled = "'";
        for (const char character : text) {
            spelled.append(character == '\'' ? 2 : 1, character);
        }
        return spelled + '\'';
    }

    std::string withBackslashEscapes(std::string_view text)
    {
        std::string spelled = "E'";
        for (const char character : text) {
            if (escapes(character)) {
                const int code = static_cast<unsigned char>(character);
                spelled += oneIn(2) ? fmt::format("\\x{:02x}", code) : fmt::format("\\{:03o}", code);
            } else {
                spelled.append(character == '\'' || character == '\\' ? "\\" : "") += character;
            }
        }
        return spelled + '\'';
    }

    std::string withUnicodeEscapes(std::string_view text, char quote)
    {
        const char escape = oneIn(3) ? '!' : '\\';
        std::string spelled{oneIn(2) ? 'U' : 'u', '&', quote};
        for (const char character : text) {
            if (escapes(character)) {
                spelled += fmt::format("{}{}{:04x}", escape, oneIn(4) ? "+00" : "", static_cast<int>(character));
            } else {
                spelled.append(character == quote || character == escape ? 2 : 1, character);
            }
        }
        // The comment keeps a string on the next line from continuing this one.
        return spelled + quote + (escape == '!' ? " UESCAPE '!'/**/" : "");
    }

    std::minstd_rand m_dice;
};

} // namespace

std::string spell(std::string_view pattern, std::string_view filling, std::uint64_t seed)
{
    std::mt19937_64 seeds(seed);
    std::string text;
    while (!pattern.empty()) {
        TokenSpeller speller(seeds());
        const auto token = takePatternToken(pattern);
        const char first = token.front();
        const bool isSchemaOnPath =
            pattern.starts_with('.') && (token == "pg_catalog" || token == "public" || token == "private");
        if (isSchemaOnPath && speller.oneIn(2)) {
            pattern.remove_prefix(1);
        } else if (first >= 'a' && first <= 'z') {
            text += speller.name(token);
        } else if (first >= 'A' && first <= 'Z') {
            text += speller.keyword(token);
        } else if (first == ' ' || first == '\n') {
            text += speller.gap();
        } else if (first == '\'') {
            text += speller.string(token.substr(1, token.size() - 2));
        } else if (first == '`') {
            text += token.substr(1, token.size() - 2);
        } else if (first == '@') {
            text += token == "@" ? std::string(filling) : speller.string(filling);
        } else if (std::string_view("().,;").find(first) != std::string_view::npos && speller.oneIn(6)) {
            text += speller.gap();
            text += token;
            text += speller.gap();
        } else {
            text += token;
        }
    }
    return text;
}

} // namespace countersign::test
