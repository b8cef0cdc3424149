#include "ui/text/SqlTokens.h"

#include <algorithm>
#include <string>

namespace countersign::ui {
namespace {

constexpr std::string_view riskyKeywords = " cascade delete disable drop grant revoke truncate update ";
constexpr std::string_view keywords =
    " add all alter analyze and any as asc begin between by call case check column comment commit concurrently"
    " conflict constraint copy create cross declare default definer desc distinct do else enable end except execute"
    " exists explain extension false fetch for foreign from full function group having if ilike in index inner insert"
    " intersect into is join key language lateral left level like limit lock loop matched materialized merge not"
    " nothing null offset on only or order outer owner partition perform policy prepare primary procedure references"
    " refresh reindex rename replace reset restrict return returning returns right rollback row savepoint schema"
    " security select sequence set table then to trigger true type union unique using vacuum values view when where"
    " with ";
constexpr int deepestBody = 4;

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isLetter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

template <typename Predicate>
std::size_t endOfRun(std::string_view text, std::size_t from, Predicate belongs)
{
    while (from < text.size() && belongs(text[from])) {
        ++from;
    }
    return from;
}

std::size_t endOfLineComment(std::string_view text, std::size_t from)
{
    return std::min(text.find_first_of("\r\n", from), text.size());
}

std::size_t endOfBlockComment(std::string_view text)
{
    std::size_t at = 2;
    for (int depth = 1; depth > 0 && at < text.size();) {
        const std::string_view pair = text.substr(at, 2);
        const int step = static_cast<int>(pair == "/*") - static_cast<int>(pair == "*/");
        depth += step;
        at += step == 0 ? 1 : 2;
    }
    return at;
}

/// A string goes on, by its own rules of escaping, in a quote that follows on a later line. Zero if none does.
std::size_t continuationAfter(std::string_view text, std::size_t at)
{
    bool isOnLaterLine = false;
    while (at < text.size()) {
        if (text.substr(at, 2) == "--") {
            at = endOfLineComment(text, at);
        } else if (std::string_view(" \t\f\v\r\n").find(text[at]) != std::string_view::npos) {
            isOnLaterLine = isOnLaterLine || text[at] == '\r' || text[at] == '\n';
            ++at;
        } else {
            return isOnLaterLine && text[at] == '\'' ? at : 0;
        }
    }
    return 0;
}

std::size_t endOfQuoted(std::string_view text, std::size_t opening, bool hasEscapes)
{
    const char quote = text[opening];
    for (std::size_t at = opening + 1; at < text.size(); ++at) {
        const bool isDoubled = text[at] == quote && at + 1 < text.size() && text[at + 1] == quote;
        if (isDoubled || (hasEscapes && text[at] == '\\')) {
            ++at;
        } else if (text[at] == quote) {
            const std::size_t continuation = hasEscapes ? continuationAfter(text, at + 1) : 0;
            if (continuation == 0) {
                return at + 1;
            }
            at = continuation;
        }
    }
    return text.size();
}

TokenKind kindOfWord(std::string_view word)
{
    std::string key = ' ' + std::string(word) + ' ';
    std::ranges::transform(key, key.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; });
    if (riskyKeywords.find(key) != std::string_view::npos) {
        return TokenKind::RiskyKeyword;
    }
    return keywords.find(key) != std::string_view::npos ? TokenKind::Keyword : TokenKind::Plain;
}

/// The `$tag$` that the text starts with, or nothing.
std::string_view dollarTag(std::string_view text)
{
    if (text.size() < 2 || text[0] != '$' || isDigit(text[1])) {
        return {};
    }
    const std::size_t end = endOfRun(text, 1, [](char c) { return isLetter(c) || isDigit(c); });
    return end < text.size() && text[end] == '$' ? text.substr(0, end + 1) : std::string_view();
}

SqlToken firstToken(std::string_view text)
{
    const char first = text.front();
    if (text.starts_with("--")) {
        return {TokenKind::Comment, text.substr(0, endOfLineComment(text, 0))};
    }
    if (text.starts_with("/*")) {
        return {TokenKind::Comment, text.substr(0, endOfBlockComment(text))};
    }
    if (text.starts_with("E'") || text.starts_with("e'")) {
        return {TokenKind::Literal, text.substr(0, endOfQuoted(text, 1, true))};
    }
    if (first == '\'' || first == '"') {
        return {first == '"' ? TokenKind::Plain : TokenKind::Literal, text.substr(0, endOfQuoted(text, 0, false))};
    }
    if (first == '$' || isDigit(first)) {
        return {first == '$' ? TokenKind::Parameter : TokenKind::Plain, text.substr(0, endOfRun(text, 1, isDigit))};
    }
    if (isLetter(first)) {
        const auto word =
            text.substr(0, endOfRun(text, 1, [](char c) { return isLetter(c) || isDigit(c) || c == '$'; }));
        return {kindOfWord(word), word};
    }
    return {TokenKind::Plain, text.substr(0, 1)};
}

void appendToken(std::vector<SqlToken>& tokens, const SqlToken& token)
{
    if (!tokens.empty() && tokens.back().kind == token.kind) {
        std::string_view& last = tokens.back().text;
        last = {last.data(), last.size() + token.text.size()};
    } else if (!token.text.empty()) {
        tokens.push_back(token);
    }
}

void splitInto(std::vector<SqlToken>& tokens, std::string_view text, int depth)
{
    while (!text.empty()) {
        const std::string_view tag = dollarTag(text);
        if (tag.empty()) {
            const SqlToken token = firstToken(text);
            appendToken(tokens, token);
            text.remove_prefix(token.text.size());
            continue;
        }
        const std::size_t end = std::min(text.find(tag, tag.size()), text.size());
        const std::string_view body = text.substr(tag.size(), end - tag.size());
        const std::string_view closing = text.substr(end, tag.size());
        appendToken(tokens, {TokenKind::Literal, tag});
        if (depth < deepestBody) {
            splitInto(tokens, body, depth + 1);
        } else {
            appendToken(tokens, {TokenKind::Plain, body});
        }
        appendToken(tokens, {TokenKind::Literal, closing});
        text.remove_prefix(end + closing.size());
    }
}

} // namespace

std::vector<SqlToken> splitSql(std::string_view sql)
{
    std::vector<SqlToken> tokens;
    splitInto(tokens, sql, 0);
    return tokens;
}

} // namespace countersign::ui
