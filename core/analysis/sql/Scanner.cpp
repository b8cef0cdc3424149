#include "sql/Scanner.h"

#include <algorithm>

namespace countersign::sql {

namespace {

constexpr auto npos = std::string_view::npos;

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isSpace(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

char lowerLetter(char c)
{
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool startsWord(char c)
{
    return (lowerLetter(c) >= 'a' && lowerLetter(c) <= 'z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

bool isOperatorCharacter(char c)
{
    return std::string_view("~!@#^&|`?+-*/%<>=").find(c) != npos;
}

/// The position of the quote that continues a string closed just before `position`, if white space with a line
/// break leads to one.
std::size_t continuationOf(std::string_view text, std::size_t position)
{
    bool hasLineBreak = false;
    while (position < text.size()) {
        if (text.substr(position).starts_with("--")) {
            position = text.find_first_of("\n\r", position);
        } else if (isSpace(text[position])) {
            hasLineBreak = hasLineBreak || text[position] == '\n' || text[position] == '\r';
            ++position;
        } else {
            return hasLineBreak && text[position] == '\'' ? position : npos;
        }
    }
    return npos;
}

void appendUtf8(std::string& out, unsigned code)
{
    const unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>(trailing == 0 ? code : (0xFF80U >> trailing) | (code >> (6 * trailing)));
    for (unsigned left = trailing; left > 0; --left) {
        out += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
    }
}

unsigned takeDigits(std::string_view& rest, std::size_t most, unsigned base)
{
    unsigned number = 0;
    for (; most > 0 && !rest.empty(); --most, rest.remove_prefix(1)) {
        const std::size_t digit = std::string_view("0123456789abcdef").find(lowerLetter(rest.front()));
        if (digit >= base) {
            break;
        }
        number = number * base + static_cast<unsigned>(digit);
    }
    return number;
}

/// Takes what follows a backslash in an E'' string.
void takeEscape(std::string_view& rest, std::string& out)
{
    const char c = rest.front();
    if (c >= '0' && c <= '7') {
        out += static_cast<char>(takeDigits(rest, 3, 8));
        return;
    }
    rest.remove_prefix(1);
    if (c == 'x') {
        out += static_cast<char>(takeDigits(rest, 2, 16));
    } else if (c == 'u' || c == 'U') {
        appendUtf8(out, takeDigits(rest, c == 'u' ? 4 : 8, 16));
    } else {
        const std::size_t control = std::string_view("bfnrt").find(c);
        out += control == npos ? c : "\b\f\n\r\t"[control];
    }
}

/// Takes what follows a backslash in a U&'' string.
void takeUnicodeEscape(std::string_view& rest, std::string& out)
{
    const char c = rest.front();
    if (c == '\\' || c == '+') {
        rest.remove_prefix(1);
    }
    appendUtf8(out, c == '\\' ? unsigned{'\\'} : takeDigits(rest, c == '+' ? 6 : 4, 16));
}

std::string unquote(std::string_view rest, char quote)
{
    const char prefix = lowerLetter(rest.front());
    rest.remove_prefix(rest.find(quote) + 1);
    std::string out;
    while (!rest.empty()) {
        const char c = rest.front();
        rest.remove_prefix(1);
        if (c == '\\' && !rest.empty() && (prefix == 'e' || prefix == 'u')) {
            (prefix == 'e' ? takeEscape : takeUnicodeEscape)(rest, out);
        } else if (c != quote) {
            out += c;
        } else if (rest.starts_with(quote)) {
            out += c;
            rest.remove_prefix(1);
        } else {
            const std::size_t next = continuationOf(rest, 0);
            rest.remove_prefix(next == npos ? rest.size() : next + 1);
        }
    }
    return out;
}

} // namespace

bool Token::is(std::string_view spelling) const
{
    return text.size() == spelling.size() && std::ranges::equal(text, spelling, {}, lowerLetter);
}

bool Token::isAnyOf(std::initializer_list<std::string_view> spellings) const
{
    return std::ranges::any_of(spellings, [this](std::string_view spelling) { return is(spelling); });
}

int Token::depthChange() const
{
    return static_cast<int>(isAnyOf({"(", "["})) - static_cast<int>(isAnyOf({")", "]"}));
}

std::string Token::value() const
{
    if (kind == Kind::QuotedIdentifier) {
        return unquote(text, '"');
    }
    if (kind != Kind::String) {
        return lowerCase(text);
    }
    if (!text.starts_with('$')) {
        return unquote(text, '\'');
    }
    const std::string_view tag = text.substr(0, text.find('$', 1) + 1);
    const std::string_view body = text.substr(tag.size());
    return std::string(body.substr(0, body.find(tag)));
}

std::optional<Token> Scanner::next()
{
    skipWhile(isSpace);
    if (m_position >= m_text.size()) {
        return std::nullopt;
    }
    const std::size_t start = m_position;
    const Token::Kind kind = skipToken();
    m_position = std::min(m_position, m_text.size());
    return Token{kind, m_text.substr(start, m_position - start), start};
}

char Scanner::peek(std::size_t ahead) const
{
    return m_position + ahead < m_text.size() ? m_text[m_position + ahead] : '\0';
}

Token::Kind Scanner::skipToken()
{
    const char c = lowerLetter(peek());
    if (c == '-' && peek(1) == '-') {
        skipWhile([](char next) { return next != '\n' && next != '\r'; });
        return Token::Kind::Comment;
    }
    if (c == '/' && peek(1) == '*') {
        skipBlockComment();
        return Token::Kind::Comment;
    }
    const std::size_t prefix = c == 'u' && peek(1) == '&' ? 2 : c == 'e' || c == 'b' || c == 'x' || c == 'n' ? 1 : 0;
    if (peek(prefix) == '\'') {
        m_position += prefix;
        skipString(c == 'e');
        return Token::Kind::String;
    }
    if (prefix != 1 && peek(prefix) == '"') {
        m_position += prefix;
        skipQuoted('"', false);
        return Token::Kind::QuotedIdentifier;
    }
    if (startsWord(c)) {
        skipWhile([](char next) { return startsWord(next) || isDigit(next) || next == '$'; });
        return Token::Kind::Word;
    }
    if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
        skipNumber();
        return Token::Kind::Number;
    }
    if (c == '$') {
        return skipDollar();
    }
    if (isOperatorCharacter(c)) {
        skipOperator();
        return Token::Kind::Operator;
    }
    const bool isPair = (c == ':' && (peek(1) == ':' || peek(1) == '=')) || (c == '.' && peek(1) == '.');
    m_position += isPair ? 2 : 1;
    return Token::Kind::Punctuation;
}

void Scanner::skipWhile(bool (*belongs)(char))
{
    while (m_position < m_text.size() && belongs(m_text[m_position])) {
        ++m_position;
    }
}

void Scanner::skipBlockComment()
{
    std::size_t depth = 0;
    do {
        const bool opens = peek() == '/' && peek(1) == '*';
        const bool closes = peek() == '*' && peek(1) == '/';
        depth = opens ? depth + 1 : closes ? depth - 1 : depth;
        m_position += opens || closes ? 2 : 1;
    } while (depth > 0 && m_position < m_text.size());
}

void Scanner::skipQuoted(char quote, bool hasEscapes)
{
    ++m_position;
    while (m_position < m_text.size()) {
        const char c = m_text[m_position++];
        if ((c == '\\' && hasEscapes) || (c == quote && peek() == quote)) {
            ++m_position;
        } else if (c == quote) {
            return;
        }
    }
}

void Scanner::skipString(bool hasEscapes)
{
    for (std::size_t part = m_position; part != npos; part = continuationOf(m_text, m_position)) {
        m_position = part;
        skipQuoted('\'', hasEscapes);
    }
}

Token::Kind Scanner::skipDollar()
{
    const std::size_t start = m_position++;
    if (isDigit(peek())) {
        skipWhile(isDigit);
        return Token::Kind::Parameter;
    }
    skipWhile([](char next) { return startsWord(next) || isDigit(next); });
    if (peek() != '$') {
        m_position = start + 1;
        return Token::Kind::Punctuation;
    }
    const std::string_view tag = m_text.substr(start, ++m_position - start);
    const std::size_t closing = m_text.find(tag, m_position);
    m_position = closing == npos ? m_text.size() : closing + tag.size();
    return Token::Kind::String;
}

void Scanner::skipNumber()
{
    skipWhile(isDigit);
    if (peek() == '.' && peek(1) != '.') {
        ++m_position;
        skipWhile(isDigit);
    }
    const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if (lowerLetter(peek()) == 'e' && isDigit(peek(1 + sign))) {
        m_position += 1 + sign;
        skipWhile(isDigit);
    }
}

void Scanner::skipOperator()
{
    const std::size_t start = m_position;
    const auto atComment = [this] { return (peek() == '-' && peek(1) == '-') || (peek() == '/' && peek(1) == '*'); };
    // The lexer splits `=-` into two operators, but not `@-`.
    const auto isSign = [](char c) { return c == '+' || c == '-'; };
    constexpr std::size_t longestName = 64;
    do {
        ++m_position;
    } while (isOperatorCharacter(peek()) && !atComment() && m_position - start < longestName);
    if (m_text.substr(start, m_position - start).find_first_of("~!@#^&|`?%") == npos) {
        while (m_position - start > 1 && isSign(m_text[m_position - 1])) {
            --m_position;
        }
    }
}

std::vector<Token> scan(std::string_view text)
{
    std::vector<Token> tokens;
    Scanner scanner(text);
    while (const auto token = scanner.next()) {
        if (token->kind != Token::Kind::Comment) {
            tokens.push_back(*token);
        }
    }
    return tokens;
}

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), lowerLetter);
    return lower;
}

} // namespace countersign::sql
