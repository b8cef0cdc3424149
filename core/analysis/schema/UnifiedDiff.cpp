#include "schema/UnifiedDiff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace countersign::schema {

namespace {

using Lines = std::vector<std::string_view>;

/// Beyond this many pairs of lines, common ones are found only where the two texts run side by side.
constexpr std::size_t largestTable = 4'000'000;

Lines linesOf(std::string_view text)
{
    Lines lines;
    while (!text.empty()) {
        const auto end = std::min(text.find('\n'), text.size() - 1);
        lines.push_back(text.substr(0, end + 1));
        text.remove_prefix(end + 1);
    }
    return lines;
}

/// The lengths of the longest common subsequences of all the tails of two texts.
class CommonLengths {
public:
    CommonLengths(const Lines& before, const Lines& after)
        : m_width(after.size() + 1)
    {
        if (before.size() * after.size() > largestTable) {
            return;
        }
        m_lengths.resize((before.size() + 1) * m_width);
        for (auto row = before.size(); row-- > 0;) {
            for (auto column = after.size(); column-- > 0;) {
                m_lengths[(row * m_width) + column] = before[row] == after[column]
                                                          ? at(row + 1, column + 1) + 1
                                                          : std::max(at(row + 1, column), at(row, column + 1));
            }
        }
    }

    [[nodiscard]] std::uint32_t at(std::size_t row, std::size_t column) const
    {
        return m_lengths.empty() ? 0 : m_lengths[(row * m_width) + column];
    }

private:
    std::size_t m_width;
    std::vector<std::uint32_t> m_lengths;
};

/// A name may hold a line break, which must not start a line of the diff.
std::string onOneLine(std::string label)
{
    std::ranges::replace(label, '\n', ' ');
    return label;
}

std::string rangeOf(const Lines& lines)
{
    return fmt::format("{},{}", lines.empty() ? 0 : 1, lines.size());
}

} // namespace

std::string unifiedDiff(const DiffSide& before, const DiffSide& after)
{
    const auto earlier = linesOf(before.text);
    const auto later = linesOf(after.text);
    const CommonLengths common(earlier, later);
    auto text = fmt::format("--- {}\n+++ {}\n@@ -{} +{} @@\n", onOneLine(before.label), onOneLine(after.label),
                            rangeOf(earlier), rangeOf(later));
    std::size_t row = 0;
    std::size_t column = 0;
    while (row < earlier.size() || column < later.size()) {
        const bool hasBoth = row < earlier.size() && column < later.size();
        if (hasBoth && earlier[row] == later[column]) {
            text.append(" ").append(earlier[row++]);
            ++column;
        } else if (hasBoth ? common.at(row + 1, column) >= common.at(row, column + 1) : row < earlier.size()) {
            text.append("-").append(earlier[row++]);
        } else {
            text.append("+").append(later[column++]);
        }
    }
    return text;
}

} // namespace countersign::schema
