#include "schema/Mentions.h"

#include "sql/Scanner.h"

#include <algorithm>
#include <array>

namespace countersign::schema {

namespace {

/// A statement, the body of its code, and the dynamic SQL in that.
constexpr int deepestString = 3;
constexpr std::size_t longestName = 63;

bool isPlainAscii(std::string_view text)
{
    return std::ranges::all_of(text, [](char character) { return character >= ' ' && character <= '~'; });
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
    using Kind = sql::Token::Kind;
    sql::Scanner scanner(text);
    std::string previous;
    std::string qualifier;
    while (const auto token = scanner.next()) {
        if (token->kind == Kind::Word || token->kind == Kind::QuotedIdentifier) {
            previous = token->value();
            // Escapes in a string can spell bytes that the server would refuse as text.
            if (previous.size() <= longestName && (depth == 0 || isPlainAscii(previous))) {
                m_names.insert(previous);
            }
            m_uses.emplace(qualifier, previous);
        } else if (token->kind == Kind::String && depth < deepestString) {
            collect(token->value(), depth + 1);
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

bool Mentions::readsClock() const
{
    static constexpr std::array words{"now",
                                      "today",
                                      "tomorrow",
                                      "yesterday",
                                      "current_date",
                                      "current_time",
                                      "localtime",
                                      "current_timestamp",
                                      "timeofday",
                                      "localtimestamp",
                                      "clock_timestamp",
                                      "statement_timestamp",
                                      "transaction_timestamp"};
    return std::ranges::any_of(words, [this](const char* word) { return m_names.contains(word); });
}

} // namespace countersign::schema
