#include "report/Visible.h"

#include "model/Text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace countersign::report {
namespace {

struct CodeRange {
    char32_t first;
    char32_t last;
};

/// Controls, format characters, default-ignorable code points, spaces other than U+0020, blank glyphs, private use,
/// and the markers' own brackets.
constexpr auto hiddenRanges = std::to_array<CodeRange>({
    {0x0000, 0x001F},   {0x007F, 0x00A0},   {0x00AD, 0x00AD},   {0x034F, 0x034F},   {0x0600, 0x0605},
    {0x061C, 0x061C},   {0x06DD, 0x06DD},   {0x070F, 0x070F},   {0x0890, 0x0891},   {0x08E2, 0x08E2},
    {0x115F, 0x1160},   {0x1680, 0x1680},   {0x17B4, 0x17B5},   {0x180B, 0x180F},   {0x2000, 0x200F},
    {0x2028, 0x202F},   {0x205F, 0x206F},   {0x27E6, 0x27E7},   {0x2800, 0x2800},   {0x3000, 0x3000},
    {0x3164, 0x3164},   {0xE000, 0xF8FF},   {0xFDD0, 0xFDEF},   {0xFE00, 0xFE0F},   {0xFEFF, 0xFEFF},
    {0xFFA0, 0xFFA0},   {0xFFF0, 0xFFFC},   {0xFFFE, 0xFFFF},   {0x110BD, 0x110BD}, {0x110CD, 0x110CD},
    {0x13430, 0x1343F}, {0x1BCA0, 0x1BCA3}, {0x1D159, 0x1D159}, {0x1D173, 0x1D17A}, {0xE0000, 0x10FFFF},
});

/// Accents that stack without end, and so can be piled over the lines around them.
constexpr auto stackingRanges = std::to_array<CodeRange>(
    {{0x0300, 0x036F}, {0x0483, 0x0489}, {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x20D0, 0x20FF}, {0xFE20, 0xFE2F}});

constexpr std::size_t maxStackedAccents = 2;
constexpr std::size_t maxGapColumns = 40;
constexpr std::size_t maxBlankLines = 2;
constexpr std::size_t tabColumns = 8;
constexpr std::string_view gapCharacters = " \t";

bool isWithin(std::span<const CodeRange> ranges, char32_t codePoint)
{
    const auto range = std::ranges::lower_bound(ranges, codePoint, {}, &CodeRange::last);
    return range != ranges.end() && range->first <= codePoint;
}

std::string marker(std::string_view label)
{
    return fmt::format("{}{}{}", markerOpen, label, markerClose);
}

std::string_view takePrefix(std::string_view& text, std::size_t size)
{
    const std::string_view prefix = text.substr(0, size);
    text.remove_prefix(prefix.size());
    return prefix;
}

std::string visibleGap(std::string_view gap)
{
    const auto tabs = static_cast<std::size_t>(std::ranges::count(gap, '\t'));
    if (gap.size() - tabs + tabs * tabColumns <= maxGapColumns) {
        return std::string(gap);
    }
    const std::string_view noun = tabs == 0 ? "spaces" : tabs == gap.size() ? "tabs" : "spaces and tabs";
    return ' ' + marker(fmt::format("{} {}", gap.size(), noun)) + ' ';
}

std::string visibleCharacters(std::string_view text)
{
    std::string result;
    std::size_t stacked = 0;
    while (!text.empty()) {
        if (text.front() >= ' ' && text.front() <= '~') {
            result += takePrefix(text, 1);
            stacked = 0;
            continue;
        }
        const auto [codePoint, bytes] = model::takeCharacter(text);
        stacked = codePoint && isWithin(stackingRanges, *codePoint) ? stacked + 1 : 0;
        if (!codePoint) {
            result += marker(fmt::format("0x{:02X}", static_cast<unsigned char>(bytes.front())));
        } else if (stacked > maxStackedAccents || isWithin(hiddenRanges, *codePoint)) {
            result += marker(fmt::format("U+{:04X}", static_cast<std::uint32_t>(*codePoint)));
        } else {
            result += bytes;
        }
    }
    return result;
}

std::string visibleLine(std::string_view line, std::string_view blanks)
{
    std::string result;
    while (!line.empty()) {
        result += visibleGap(takePrefix(line, line.find_first_not_of(blanks)));
        result += visibleCharacters(takePrefix(line, line.find_first_of(blanks)));
    }
    return result;
}

std::string visibleBlankLines(std::size_t count)
{
    return count <= maxBlankLines ? std::string(count, '\n') : marker(fmt::format("{} blank lines", count)) + '\n';
}

} // namespace

std::string visible(std::string_view text)
{
    return visibleLine(text, " ");
}

std::string visibleBlock(std::string_view text)
{
    std::string result;
    std::size_t blankLines = 0;
    while (!text.empty()) {
        const std::string_view line = takePrefix(text, text.find_first_of("\r\n"));
        const std::string_view ending = takePrefix(text, text.starts_with("\r\n") ? 2 : 1);
        if (!ending.empty() && line.find_first_not_of(gapCharacters) == std::string_view::npos) {
            ++blankLines;
            continue;
        }
        result += visibleBlankLines(std::exchange(blankLines, 0));
        result += visibleLine(line, gapCharacters);
        // PostgreSQL ends a `--` comment at a lone carriage return, so what follows one must start a line.
        if (ending == "\r") {
            result += visible(ending);
        }
        if (!ending.empty()) {
            result += '\n';
        }
    }
    return result + visibleBlankLines(blankLines);
}

std::string visibleExcerpt(std::string_view text, std::size_t limit)
{
    constexpr std::string_view whiteSpace = " \t\r\n";
    const std::size_t enoughBytes = 4 * (limit + 1);
    std::string squeezed;
    while (squeezed.size() < enoughBytes) {
        takePrefix(text, text.find_first_not_of(whiteSpace));
        if (text.empty()) {
            break;
        }
        squeezed.append(squeezed.empty() ? "" : " ");
        squeezed.append(takePrefix(text, text.substr(0, enoughBytes).find_first_of(whiteSpace)).substr(0, enoughBytes));
    }
    return model::abbreviate(visible(squeezed), limit);
}

} // namespace countersign::report
