#include "impact/Phrase.h"

#include <algorithm>

namespace countersign::impact {

std::string Phrase::text() const
{
    if (isEmpty()) {
        return {};
    }
    return {m_tokens.front().text.data(), m_tokens.back().end() - m_tokens.front().offset};
}

bool Phrase::has(std::size_t index, std::string_view spelling) const
{
    return index < size() && m_tokens[index].is(spelling);
}

Phrase Phrase::first(std::size_t count) const
{
    return Phrase(m_tokens.first(std::min(count, size())));
}

Phrase Phrase::from(std::size_t index) const
{
    return Phrase(m_tokens.subspan(std::min(index, size())));
}

bool Phrase::isSyntax(std::size_t index, std::string_view spelling) const
{
    if (!has(index, spelling)) {
        return false;
    }
    if (index == 0 || m_tokens[index].kind != sql::Token::Kind::Word) {
        return true;
    }
    // Any keyword can name a column, as in `t.where`; and IS DISTINCT FROM opens no clause.
    return !has(index - 1, ".") && !has(index - 1, "as") && !(spelling == "from" && has(index - 1, "distinct"));
}

std::vector<std::size_t> Phrase::positions(std::string_view spelling) const
{
    std::vector<std::size_t> found;
    int brackets = 0;
    int cases = 0;
    for (std::size_t index = 0; index < size(); ++index) {
        if (has(index, ")") || has(index, "]")) {
            --brackets;
        }
        if (brackets == 0) {
            if (cases == 0 && isSyntax(index, spelling)) {
                found.push_back(index);
            }
            if (isSyntax(index, "case")) {
                ++cases;
            } else if (cases > 0 && isSyntax(index, "end")) {
                --cases;
            }
        }
        if (has(index, "(") || has(index, "[")) {
            ++brackets;
        }
    }
    return found;
}

std::size_t Phrase::find(std::string_view spelling) const
{
    const auto found = positions(spelling);
    return found.empty() ? size() : found.front();
}

Phrase::Cut Phrase::cut(std::string_view spelling) const
{
    const auto position = find(spelling);
    return {first(position), from(position + 1)};
}

std::vector<Phrase> Phrase::split(std::string_view spelling) const
{
    std::vector<Phrase> parts;
    std::size_t start = 0;
    for (const auto position : positions(spelling)) {
        parts.push_back(first(position).from(start));
        start = position + 1;
    }
    if (!isEmpty()) {
        parts.push_back(from(start));
    }
    return parts;
}

Phrase::Cut Phrase::enclosed() const
{
    const auto close = find(")");
    return {first(close).from(find("(") + 1), from(close + 1)};
}

} // namespace countersign::impact
