#include "report/Page.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::report {
namespace {

std::string_view ansiCode(Tone tone)
{
    switch (tone) {
    case Tone::Good:
        return "32";
    case Tone::Doubt:
        return "33";
    case Tone::Risk:
        return "1;31";
    case Tone::Plain:
    case Tone::Strong:
        break;
    }
    return "1";
}

std::size_t characterCount(std::string_view text)
{
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80; }));
}

/// Never too few, whichever characters a terminal draws at double width and wherever its tab stops are.
std::size_t columnsOf(unsigned char byte)
{
    constexpr unsigned char firstLeadOfWideCharacters = 0xE1;
    if (byte == '\t') {
        return 8;
    }
    if ((byte & 0xC0U) == 0x80) {
        return 0;
    }
    return byte >= firstLeadOfWideCharacters ? 2 : 1;
}

/// Takes as much as fits in `columns`, up to a space if there is one in its second half.
std::string_view takeFitting(std::string_view& text, std::size_t columns)
{
    std::size_t end = 0;
    for (std::size_t used = 0; end < text.size(); ++end) {
        used += columnsOf(static_cast<unsigned char>(text[end]));
        if (used > columns) {
            const std::size_t space = text.substr(0, end).rfind(' ');
            end = space != std::string_view::npos && space > end / 2 ? space + 1 : end;
            break;
        }
    }
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(end);
    return taken;
}

} // namespace

Page::Page(TerminalStyle style)
    : m_style(style)
{
}

std::size_t Page::columns() const
{
    constexpr std::size_t usual = 80;
    constexpr std::size_t fewest = 20;
    return std::max(m_style.columns.value_or(usual), fewest);
}

void Page::line(std::string_view text, Tone tone)
{
    if (m_style.columns) {
        wrappedLine(text, tone);
    } else {
        append(text, tone);
    }
}

void Page::wrappedLine(std::string_view text, Tone tone)
{
    constexpr std::string_view margin = "    ┆ ";
    append(takeFitting(text, columns()), tone);
    while (!text.empty()) {
        append(fmt::format("{}{}", margin, takeFitting(text, columns() - characterCount(margin))), tone);
    }
}

void Page::append(std::string_view text, Tone tone)
{
    std::string_view rest = text;
    do {
        takeFitting(rest, columns() + 1);
        ++m_height;
    } while (!rest.empty());

    if (m_style.hasColour && tone != Tone::Plain) {
        m_text += fmt::format("\033[{}m{}\033[0m\n", ansiCode(tone), text);
    } else {
        m_text.append(text) += '\n';
    }
}

void Page::heading(std::string_view text, Tone tone)
{
    line();
    line(text, tone);
}

void Page::quotation(std::string_view label, std::string_view text, Tone tone)
{
    do {
        const std::string_view first = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(first.size() + 1, text.size()));
        wrappedLine(fmt::format("{:>3} │ {}", label, first), tone);
        label = {};
    } while (!text.empty());
}

void Page::table(const std::vector<TableRow>& rows, std::string_view indent)
{
    std::vector<std::size_t> widths;
    for (const TableRow& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], characterCount(row[column]));
        }
    }
    for (const TableRow& row : rows) {
        std::string text(indent);
        for (std::size_t column = 0; column < row.size(); ++column) {
            text.append(row[column]).append(widths[column] - characterCount(row[column]) + 2, ' ');
        }
        line(text.substr(0, text.find_last_not_of(' ') + 1));
    }
}

} // namespace countersign::report
