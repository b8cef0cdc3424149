#include "impact/cost/Commits.h"

#include "embedded/impact.h"
#include "impact/Queries.h"
#include "impact/cost/Preparation.h"
#include "sql/Scanner.h"

#include <algorithm>

namespace countersign::impact {

namespace {

std::string bodyWithoutCommits(std::string_view body)
{
    std::string text;
    std::size_t copied = 0;
    const auto tokens = sql::scan(body);
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        const bool startsStatement =
            token != tokens.begin() && std::prev(token)->isAnyOf({";", "begin", "loop", "then", "else"});
        if (startsStatement && token->isAnyOf({"commit", "rollback"})) {
            const auto end = std::find_if(token, tokens.end(), [](const sql::Token& next) { return next.is(";"); });
            text.append(body.substr(copied, token->offset - copied)).append("null");
            copied = end == tokens.end() ? body.size() : end->offset;
        }
    }
    return text.append(body.substr(copied));
}

} // namespace

std::string withoutCommits(std::string_view statement)
{
    std::string text;
    std::size_t copied = 0;
    for (const auto& token : sql::scan(statement)) {
        if (token.kind == sql::Token::Kind::String && token.text.starts_with('$')) {
            const auto start = token.offset + token.text.find('$', 1) + 1;
            const auto body = token.value();
            text.append(statement.substr(copied, start - copied)).append(bodyWithoutCommits(body));
            copied = start + body.size();
        }
    }
    return text.append(statement.substr(copied));
}

void disarmProcedures(twin::Clone& clone)
{
    for (const auto& row : queryCatalog(clone.backend(), embedded::impact::committingProcedures).rows) {
        attempt(clone, withoutCommits(row[0].value_or("")));
    }
}

} // namespace countersign::impact
