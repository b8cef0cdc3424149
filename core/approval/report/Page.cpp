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

} // namespace

Page::Page(TerminalStyle style)
    : m_style(style)
{
}

void Page::line(std::string_view text, Tone tone)
{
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

void Page::quotation(std::string_view label, std::string_view text)
{
    do {
        const std::string_view first = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(first.size() + 1, text.size()));
        line(fmt::format("{:>3} │ {}", label, first));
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
