#pragma once

#include "report/Terminal.h"
#include "report/Tone.h"

namespace countersign::report {

using TableRow = std::vector<std::string>;

/// Text for a terminal, built line by line. What is given to it must already be visible.
class Page {
public:
    explicit Page(TerminalStyle style);

    /// Wrapped if the terminal's width is known. A wrapped line always continues behind a dotted bar.
    void line(std::string_view text = {}, Tone tone = Tone::Plain);

    /// After an empty line.
    void heading(std::string_view text, Tone tone = Tone::Strong);

    /// Every line stands behind a bar, so that none can pass for the review's own words.
    void quotation(std::string_view label, std::string_view text, Tone tone = Tone::Plain);

    /// A line that holds an agent's text, and so is wrapped wherever it goes.
    void wrappedLine(std::string_view text, Tone tone = Tone::Plain);

    void table(const std::vector<TableRow>& rows, std::string_view indent = "  ");

    const std::string& text() const { return m_text; }

    /// How many lines of a terminal the text takes, at most.
    std::size_t height() const { return m_height; }

private:
    std::size_t columns() const;
    void append(std::string_view text, Tone tone);

    TerminalStyle m_style;
    std::string m_text;
    std::size_t m_height = 0;
};

} // namespace countersign::report
