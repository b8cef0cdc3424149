#include "mcp/SqlText.h"

#include "mcp/Error.h"
#include "sql/Scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace countersign::mcp {
namespace {

using Words = std::span<const sql::Token>;

/// Ready for more to follow.
std::string terminated(const std::string& text)
{
    const std::string probe = text + "\n;";
    const auto tokens = sql::scan(probe);
    if (tokens.empty() || !tokens.back().is(";")) {
        throw ToolError("the query ends inside a quoted text or a comment");
    }
    if (tokens.size() == 1) {
        throw ToolError("the query holds no statement");
    }
    return (tokens[tokens.size() - 2].is(";") ? text : probe) + '\n';
}

/// Comments nest, so an opening mark is as harmful as a closing one.
std::string withoutCommentMarks(std::string_view text)
{
    std::string result;
    for (const char character : text) {
        if ((character == '/' && result.ends_with('*')) || (character == '*' && result.ends_with('/'))) {
            result += ' ';
        }
        result += character;
    }
    return result;
}

bool hasAt(Words words, std::size_t index, std::string_view spelling)
{
    return index < words.size() && words[index].is(spelling);
}

/// Whether these words stop within a routine's BEGIN ATOMIC, where a semicolon does not end the statement.
bool isInsideAtomicBody(Words words)
{
    const std::size_t kind = hasAt(words, 1, "or") ? 3 : 1;
    if (!hasAt(words, 0, "create") || !(hasAt(words, kind, "function") || hasAt(words, kind, "procedure"))) {
        return false;
    }
    int depth = 0;
    for (std::size_t index = 0; index < words.size(); ++index) {
        depth += static_cast<int>(words[index].is("(")) - static_cast<int>(words[index].is(")"));
        if (depth == 0 && words[index].is("begin") && hasAt(words, index + 1, "atomic")) {
            const std::size_t beforeLast = words.size() - 2;
            return !words.back().is("end") || !(beforeLast == index + 1 || words[beforeLast].is(";"));
        }
    }
    return false;
}

std::vector<Words> statementsOf(Words tokens)
{
    std::vector<Words> statements;
    for (std::size_t start = 0, index = 0; index < tokens.size(); ++index) {
        const Words words = tokens.subspan(start, index - start);
        if (tokens[index].is(";") && !isInsideAtomicBody(words)) {
            if (!words.empty()) {
                statements.push_back(words);
            }
            start = index + 1;
        }
    }
    return statements;
}

bool mentions(Words words, std::string_view spelling)
{
    return std::ranges::any_of(words, [&](const sql::Token& token) { return token.is(spelling); });
}

bool opensTransaction(Words words)
{
    return hasAt(words, 0, "begin") || hasAt(words, 0, "start");
}

bool commitsForGood(Words words)
{
    return (hasAt(words, 0, "commit") || hasAt(words, 0, "end")) && !mentions(words, "prepared") &&
           (!mentions(words, "chain") || mentions(words, "no"));
}

bool controlsTransaction(Words words)
{
    return opensTransaction(words) || hasAt(words, 0, "commit") || hasAt(words, 0, "end") || hasAt(words, 0, "abort") ||
           (hasAt(words, 0, "rollback") && !mentions(words, "to")) ||
           (hasAt(words, 0, "prepare") && hasAt(words, 1, "transaction"));
}

} // namespace

std::string withClaims(const std::string& sql, const model::Claims& claims)
{
    if (claims == model::Claims{}) {
        return sql;
    }
    std::string text = terminated(sql);
    if (!claims.reason.empty()) {
        text += fmt::format("/* countersign:reason {} */\n", withoutCommentMarks(claims.reason));
    }
    // A space would not matter in a reason, but it would make a rule say something else.
    if (withoutCommentMarks(claims.rules) != claims.rules) {
        throw ToolError(R"(rules cannot contain /* or */; in a double-quoted TOML string, write the star as \u002A)");
    }
    if (!claims.rules.empty()) {
        text += fmt::format("/* countersign:rules\n{}\n*/\n", claims.rules);
    }
    return text;
}

std::string withinSameTransaction(const std::string& sql, std::string_view statements)
{
    std::string text = terminated(sql);
    const auto tokens = sql::scan(text);
    const auto own = statementsOf(tokens);
    if (own.empty()) {
        throw ToolError("the query holds no complete statement");
    }
    const bool isWrapped = opensTransaction(own.front()) && commitsForGood(own.back());
    if (std::ranges::count_if(own, controlsTransaction) != (isWrapped ? 2 : 0)) {
        throw ToolError("a migration and its record are one transaction, which this query would split or leave open; "
                        "remove its BEGIN, COMMIT and ROLLBACK, or make it several migrations");
    }
    return text.insert(isWrapped ? own.back().front().offset : text.size(), statements);
}

} // namespace countersign::mcp
