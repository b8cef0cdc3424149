#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace countersign::sql {

struct Token {
    enum class Kind {
        /// A keyword or an unquoted identifier.
        Word,
        QuotedIdentifier,
        /// In any form, with its prefix, its quotes and the parts that continue it on later lines.
        String,
        Number,
        Parameter,
        Operator,
        /// One of `( ) [ ] , ; . : :: := ..`, or a character that SQL has no use for.
        Punctuation,
        Comment
    };

    Kind kind = Kind::Punctuation;
    std::string_view text;
    /// In bytes into the scanned text.
    std::size_t offset = 0;

    [[nodiscard]] std::size_t end() const { return offset + text.size(); }
    /// Whether it is this keyword, operator or punctuation. Give keywords in lower case.
    [[nodiscard]] bool is(std::string_view spelling) const;
    [[nodiscard]] bool isAnyOf(std::initializer_list<std::string_view> spellings) const;
    /// Whether it could be an identifier. Keywords count.
    [[nodiscard]] bool isName() const { return kind == Kind::Word || kind == Kind::QuotedIdentifier; }
    /// 1 for an opening bracket, round or square, -1 for a closing one, and otherwise 0.
    [[nodiscard]] int depthChange() const;
    /// What a string or an identifier stands for: unquoted and unescaped, or folded to lower case.
    [[nodiscard]] std::string value() const;
};

/// Splits text as PostgreSQL's lexer does, but never fails: an unclosed quote or comment runs to the end.
class Scanner {
public:
    explicit Scanner(std::string_view text)
        : m_text(text)
    {
    }

    /// Comments included.
    std::optional<Token> next();

private:
    [[nodiscard]] char peek(std::size_t ahead = 0) const;
    Token::Kind skipToken();
    void skipWhile(bool (*belongs)(char));
    void skipBlockComment();
    void skipQuoted(char quote, bool hasEscapes);
    void skipString(bool hasEscapes);
    Token::Kind skipDollar();
    void skipNumber();
    void skipOperator();

    std::string_view m_text;
    std::size_t m_position = 0;
};

/// All tokens but the comments.
std::vector<Token> scan(std::string_view text);

/// Folds ASCII letters only, as PostgreSQL does with names.
std::string lowerCase(std::string_view text);

} // namespace countersign::sql
