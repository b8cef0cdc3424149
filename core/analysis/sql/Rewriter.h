#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace countersign::sql {

/// Copies a text while parts of it, given from left to right, are replaced.
class Rewriter {
public:
    explicit Rewriter(std::string_view text)
        : m_text(text)
    {
    }

    void replace(std::size_t begin, std::size_t end, std::string_view replacement)
    {
        m_result.append(m_text.substr(m_copied, begin - m_copied)).append(replacement);
        m_copied = end;
    }

    std::string finish() { return std::move(m_result.append(m_text.substr(m_copied))); }

private:
    std::string_view m_text;
    std::string m_result;
    std::size_t m_copied = 0;
};

/// Puts `replacement(n)` in place of each `$n`.
std::string replaceParameters(std::string_view text, const std::function<std::string(std::size_t)>& replacement);

} // namespace countersign::sql
