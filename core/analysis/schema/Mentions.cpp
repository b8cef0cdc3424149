#include "schema/Mentions.h"

#include "sql/Scanner.h"

#include <algorithm>

namespace countersign::schema {

namespace {

/// A statement, the body of its code, and the dynamic SQL in that.
constexpr int deepestString = 3;
constexpr std::size_t longestName = 63;

bool isPlainAscii(std::string_view text)
{
    return std::ranges::all_of(text, [](char character) { return character >= ' ' && character <= '~'; });
}

/// The server reads such a string as a moment once, when it stores the definition.
bool isClockLiteral(std::string_view value)
{
    sql::Scanner scanner(value);
    const auto first = scanner.next();
    const auto second = scanner.next();
    return first && first->isAnyOf({"now", "today", "tomorrow", "yesterday"}) && !(second && second->is("("));
}

} // namespace

Mentions::Mentions(const std::vector<model::Statement>& statements)
{
    for (const auto& statement : statements) {
        collect(statement.sql, 0);
        collect(statement.resolvedSql, 0);
    }
}

void Mentions::collect(std::string_view text, int depth)
{
    sql::Scanner scanner(text);
    std::string previous;
    std::string qualifier;
    while (const auto token = scanner.next()) {
        if (token->isName()) {
            previous = token->value();
            // Escapes in a string can spell bytes that the server would refuse as text.
            if (previous.size() <= longestName && (depth == 0 || isPlainAscii(previous))) {
                m_names.insert(previous);
            }
            m_uses.emplace(qualifier, previous);
        } else if (token->kind == sql::Token::Kind::String && depth < deepestString) {
            const auto value = token->value();
            m_freezesClock = m_freezesClock || isClockLiteral(value);
            collect(value, depth + 1);
        }
        qualifier = token->is(".") ? previous : "";
    }
}

bool Mentions::covers(const Object& object) const
{
    return std::ranges::any_of(object.handles, [&](const std::string& handle) {
        return m_uses.contains({"", handle}) || m_uses.contains({object.schema, handle});
    });
}

} // namespace countersign::schema
