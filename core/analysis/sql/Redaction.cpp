#include "sql/Redaction.h"

#include "sql/Quoting.h"
#include "sql/Rewriter.h"
#include "sql/Scanner.h"

#include <algorithm>

namespace countersign::sql {

namespace {

using Digest = std::function<std::string(std::string_view)>;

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
    return token.isName() && lowerCase(token.value()).ends_with("password");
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

/// Follows the tokens of a text, to know what kind of statement a string stands in.
class Place {
public:
    void pass(const Token& token)
    {
        if (token.is(";")) {
            m_setsCredentials = false;
        } else if (m_followsVerb && token.isAnyOf({"role", "user", "group", "server", "subscription"})) {
            m_setsCredentials = true;
        }
        m_followsDo = m_isAtStart && token.is("do");
        m_followsVerb = m_isAtStart && token.isAnyOf({"create", "alter"});
        m_isAtStart = token.isAnyOf({";", "begin", "then", "else", "loop"});
        m_followsPassword = namesPassword(token);
        m_followsConnection = token.is("connection");
    }

    [[nodiscard]] bool followsPassword() const { return m_followsPassword; }
    /// The server takes a string here as a password or a connection string, and as nothing else.
    [[nodiscard]] bool takesCredentials() const
    {
        return m_setsCredentials && (m_followsPassword || m_followsConnection);
    }
    [[nodiscard]] bool takesBlock() const { return m_followsDo; }

private:
    bool m_setsCredentials = false;
    bool m_isAtStart = true;
    bool m_followsVerb = false;
    bool m_followsPassword = false;
    bool m_followsConnection = false;
    bool m_followsDo = false;
};

class Redactor {
public:
    /// A text is verbatim if it runs as it stands. Any other may be cut up or joined first, so that no quote in it
    /// can be relied on.
    Redactor(const Digest& digest, int depth, bool isVerbatim)
        : m_digest(digest)
        , m_depth(depth)
        , m_isVerbatim(isVerbatim)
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
            } else if (token->kind == Token::Kind::QuotedIdentifier) {
                // The server's error messages quote values in this way.
                const std::string value = token->value();
                if (const std::string redacted = redactInner(value); redacted != value) {
                    rewriter.replace(token->offset, token->end(), quoteIdentifier(redacted));
                }
            } else if (token->is(";") || token->is("valid")) {
                m_buildsCommand = m_awaitsPieces = false;
            }
            m_place.pass(*token);
        }
        return rewriter.finish();
    }

private:
    [[nodiscard]] std::string hide(std::string_view secret) const
    {
        const bool isOnlyPassword = secret.empty() || (m_isVerbatim && m_place.takesCredentials());
        return m_digest(secret).append(isOnlyPassword ? "" : hiddenTextWarning);
    }

    std::string redactString(const std::string& value)
    {
        const bool isFiller = value.find_first_not_of("'; ") == std::string::npos;
        if (m_place.followsPassword() || (m_awaitsPieces && !isFiller)) {
            return hide(value);
        }
        const std::string lower = lowerCase(value);
        m_buildsCommand = m_buildsCommand || beginsCommand(lower);
        m_awaitsPieces = m_awaitsPieces || (m_buildsCommand && leavesPasswordOpen(lower));
        return redactInner(value);
    }

    static bool beginsCommand(std::string_view lower)
    {
        const auto has = [&](std::string_view word) { return lower.find(word) != std::string_view::npos; };
        return ((has("create ") || has("alter ")) && (has(" role ") || has(" user ") || has(" server "))) ||
               has("host=") || has("dbname=");
    }

    /// SQL that is being put together, whose password is in a later string: `'… password ' || …`, `'… password %L'`.
    static bool leavesPasswordOpen(std::string_view lower)
    {
        constexpr std::string_view keyword = "password";
        const std::size_t at = lower.rfind(keyword);
        if (at == std::string_view::npos) {
            return false;
        }
        const std::size_t next = lower.find_first_not_of(" '=", at + keyword.size());
        return next == std::string_view::npos || lower[next] == '%';
    }

    [[nodiscard]] std::string redactInner(const std::string& value) const
    {
        if (lowerCase(value).find("password") == std::string::npos && value.find("://") == std::string::npos) {
            return value;
        }
        constexpr int deepestQuoting = 16;
        if (m_depth == deepestQuoting) {
            return hide(value);
        }
        const Digest hider = [this](std::string_view secret) { return hide(secret); };
        if (isConnectionString(value)) {
            return redactKeywordValues(redactUrls(value, hider), hider);
        }
        if (value.find_first_of("'\"$") == std::string::npos) {
            return redactUrls(value, hider);
        }
        return Redactor(m_digest, m_depth + 1, m_isVerbatim && m_place.takesBlock()).redact(value);
    }

    [[nodiscard]] std::string redactComment(std::string_view comment) const
    {
        const bool isBlock = comment.starts_with("/*");
        const bool isClosed = isBlock && comment.size() >= 4 && comment.ends_with("*/");
        const std::string body(comment.substr(2, comment.size() - (isClosed ? 4 : 2)));
        const std::string redacted = redactUrls(redactInner(body), [this](auto secret) { return hide(secret); });
        if (redacted == body) {
            return std::string(comment);
        }
        // The comment must be seen to end where it does.
        const auto has = [&](std::string_view mark) { return redacted.find(mark) != std::string::npos; };
        const bool movesEnd = isBlock ? has("/*") || has("*/") : has("\n") || has("\r");
        return std::string(comment.substr(0, 2)) + (movesEnd ? hide(body) : redacted) + (isClosed ? " */" : "");
    }

    const Digest& m_digest;
    int m_depth;
    bool m_isVerbatim;
    Place m_place;
    bool m_buildsCommand = false;
    bool m_awaitsPieces = false;
};

} // namespace

std::string redactPasswords(std::string_view text, const Digest& digest)
{
    return Redactor(digest, 0, true).redact(text);
}

} // namespace countersign::sql
