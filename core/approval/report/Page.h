#pragma once

#include "report/Terminal.h"

namespace countersign::report {

enum class Tone { Plain, Strong, Good, Doubt, Risk };

using TableRow = std::vector<std::string>;

/// Text for a terminal, built line by line. What is given to it must already be visible.
class Page {
public:
    explicit Page(TerminalStyle style);

    void line(std::string_view text = {}, Tone tone = Tone::Plain);

    /// After an empty line.
    void heading(std::string_view text, Tone tone = Tone::Strong);

    /// Every line stands behind a bar, so that none can pass for the review's own words.
    void quotation(std::string_view label, std::string_view text);

    void table(const std::vector<TableRow>& rows, std::string_view indent = "  ");

    const std::string& text() const { return m_text; }

private:
    TerminalStyle m_style;
    std::string m_text;
};

} // namespace countersign::report
