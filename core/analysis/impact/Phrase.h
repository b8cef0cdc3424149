#pragma once

#include "sql/Scanner.h"

#include <span>

namespace countersign::impact {

/// A run of a statement's tokens. It is cut only outside brackets, and its text ends with a token, so a part can
/// neither close a bracket of the query that it is put into nor comment out what follows it.
class Phrase {
public:
    struct Cut;

    Phrase() = default;
    /// The tokens must come from one text, and both must outlive the phrase.
    explicit Phrase(std::span<const sql::Token> tokens)
        : m_tokens(tokens)
    {
    }

    [[nodiscard]] bool isEmpty() const { return m_tokens.empty(); }
    [[nodiscard]] std::size_t size() const { return m_tokens.size(); }
    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool has(std::size_t index, std::string_view spelling) const;

    [[nodiscard]] Phrase first(std::size_t count) const;
    [[nodiscard]] Phrase from(std::size_t index) const;

    /// Where a keyword or punctuation stands outside all brackets and CASE expressions.
    [[nodiscard]] std::vector<std::size_t> positions(std::string_view spelling) const;
    /// The first of its positions, or size().
    [[nodiscard]] std::size_t find(std::string_view spelling) const;
    [[nodiscard]] Cut cut(std::string_view spelling) const;
    [[nodiscard]] std::vector<Phrase> split(std::string_view spelling) const;
    /// Cuts at the first pair of parentheses: `before` is what they enclose.
    [[nodiscard]] Cut enclosed() const;

private:
    [[nodiscard]] bool isSyntax(std::size_t index, std::string_view spelling) const;

    std::span<const sql::Token> m_tokens;
};

/// The two sides of a token. Where there was none, all is `before`.
struct Phrase::Cut {
    Phrase before;
    Phrase after;
};

} // namespace countersign::impact
