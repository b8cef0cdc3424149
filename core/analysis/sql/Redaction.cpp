#include "sql/Redaction.h"

#include "sql/Quoting.h"
#include "sql/Scanner.h"

#include <algorithm>

namespace countersign::sql {

namespace {

using Digest = std::function<std::string(std::string_view)>;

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

std::string redactUrls(std::string_view text, const Digest& digest)
{
    Rewriter rewriter(text);
    for (std::size_t at = text.find("://"); at != std::string_view::npos; at = text.find("://", at)) {
        at += 3;
        const std::string_view authority = text.substr(at, text.find_first_of("/ \t\r\n", at) - at);
        const std::size_t colon = authority.find(':');
        const std::size_t host = authority.rfind('@');
        if (host != std::string_view::npos && colon < host) {
            rewriter.replace(at + colon + 1, at + host, digest(authority.substr(colon + 1, host - colon - 1)));
        }
    }
    return rewriter.finish();
}

/// Where the value that starts at `begin` ends, by libpq's rules for `keyword=value`.
std::size_t endOfConnectionValue(std::string_view text, std::size_t begin, std::string_view terminators)
{
    std::size_t end = begin;
    while (end < text.size() && terminators.find(text[end]) == std::string_view::npos) {
        end += text[end] == '\\' ? 2U : 1U;
    }
    return std::min(end, text.size());
}

std::string redactKeywordValues(std::string_view text, const Digest& digest)
{
    constexpr std::string_view keyword = "password";
    constexpr std::string_view space = " \t\r\n";
    const std::string lower = lowerCase(text);
    Rewriter rewriter(text);
    for (std::size_t at = lower.find(keyword); at != std::string::npos; at = lower.find(keyword, at)) {
        const bool isInUrl = at > 0 && (text[at - 1] == '?' || text[at - 1] == '&');
        at = text.find_first_not_of(space, at + keyword.size());
        if (at == std::string_view::npos || text[at] != '=') {
            continue;
        }
        std::size_t begin = text.find_first_not_of(space, at + 1);
        if (begin == std::string_view::npos) {
            break;
        }
        const bool isQuoted = text[begin] == '\'';
        begin += isQuoted ? 1 : 0;
        at = endOfConnectionValue(text, begin, isQuoted ? "'" : isInUrl ? "& \t\r\n" : space);
        rewriter.replace(begin, at, digest(text.substr(begin, at - begin)));
    }
    return rewriter.finish();
}

/// Tells `host=db password=x` from SQL such as `update users set password = $1`, which must stay readable.
bool isConnectionString(std::string_view text)
{
    Scanner scanner(text);
    const auto first = scanner.next();
    const auto second = scanner.next();
    return first && second && first->kind == Token::Kind::Word &&
           (second->text.starts_with('=') || text.substr(first->end()).starts_with(':'));
}

bool namesPassword(const Token& token)
{
    const bool isName = token.kind == Token::Kind::Word || token.kind == Token::Kind::QuotedIdentifier;
    return isName && lowerCase(token.value()).ends_with("password");
}

/// Keeps dollar quotes where it can, so that a body stays as readable as it was.
std::string requote(const Token& original, const std::string& value)
{
    if (original.text.starts_with('$')) {
        const std::string tag(original.text.substr(0, original.text.find('$', 1) + 1));
        if ((value + tag).find(tag) == value.size()) {
            return tag + value + tag;
        }
    }
    return (value.find('\\') == std::string::npos ? "" : " ") + quoteLiteral(value);
}

class Redactor {
public:
    Redactor(const Digest& digest, int depth)
        : m_digest(digest)
        , m_depth(depth)
    {
    }

    std::string redact(std::string_view text)
    {
        Rewriter rewriter(text);
        Scanner scanner(text);
        while (const auto token = scanner.next()) {
            if (token->kind == Token::Kind::Comment) {
                rewriter.replace(token->offset, token->end(), redactComment(token->text));
                continue;
            }
            if (token->kind == Token::Kind::String) {
                const std::string value = token->value();
                if (const std::string redacted = redactString(value); redacted != value) {
                    rewriter.replace(token->offset, token->end(), requote(*token, redacted));
                }
            } else if (token->is(";") || token->is("valid")) {
                m_awaitsPieces = false;
            }
            m_followsKeyword = namesPassword(*token);
        }
        return rewriter.finish();
    }

private:
    std::string redactString(const std::string& value)
    {
        if (m_followsKeyword) {
            return m_digest(value);
        }
        const bool isFiller = value.find_first_not_of("'; ") == std::string::npos;
        if (m_awaitsPieces && !isFiller) {
            return m_digest(value);
        }
        const std::string lower = lowerCase(value);
        if (lower.find("password") == std::string::npos && lower.find("://") == std::string::npos) {
            return value;
        }
        m_awaitsPieces = leavesPasswordOpen(lower);
        return redactInner(value);
    }

    /// SQL that is being put together, whose password is in a later string: `'… password ' || …`, `'… password %L'`.
    static bool leavesPasswordOpen(std::string_view lower)
    {
        const std::size_t keyword = lower.rfind("password");
        const auto has = [&](std::string_view word) {
            return lower.substr(0, keyword).find(word) != std::string_view::npos;
        };
        const bool isCommand =
            ((has("create ") || has("alter ")) && (has(" role ") || has(" user ") || has(" server "))) ||
            has("host=") || has("dbname=");
        if (keyword == std::string_view::npos || !isCommand) {
            return false;
        }
        const std::size_t next = lower.find_first_not_of(" '=", keyword + std::string_view("password").size());
        return next == std::string_view::npos || lower[next] == '%';
    }

    [[nodiscard]] std::string redactInner(const std::string& value) const
    {
        constexpr int deepestQuoting = 16;
        if (m_depth == deepestQuoting) {
            return m_digest(value);
        }
        if (isConnectionString(value)) {
            return redactKeywordValues(redactUrls(value, m_digest), m_digest);
        }
        return Redactor(m_digest, m_depth + 1).redact(value);
    }

    [[nodiscard]] std::string redactComment(std::string_view comment) const
    {
        const bool isClosedBlock = comment.size() >= 4 && comment.starts_with("/*") && comment.ends_with("*/");
        const std::string_view body = comment.substr(2, comment.size() - (isClosedBlock ? 4 : 2));
        const std::string redacted = redactUrls(body, m_digest);
        return std::string(comment.substr(0, 2)) + redacted + (isClosedBlock ? "*/" : "");
    }

    const Digest& m_digest;
    int m_depth;
    bool m_followsKeyword = false;
    bool m_awaitsPieces = false;
};

} // namespace

std::string redactPasswords(std::string_view text, const Digest& digest)
{
    return Redactor(digest, 0).redact(text);
}

} // namespace countersign::sql
