#include "impact/cost/Commits.h"

#include "embedded/impact.h"
#include "impact/Queries.h"
#include "impact/cost/Preparation.h"
#include "sql/Rewriter.h"
#include "sql/Scanner.h"

#include <algorithm>

namespace countersign::impact {

namespace {

std::string bodyWithoutCommits(std::string_view body)
{
    sql::Rewriter rewriter(body);
    const auto tokens = sql::scan(body);
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        const bool startsStatement =
            token != tokens.begin() && std::prev(token)->isAnyOf({";", "begin", "loop", "then", "else"});
        if (startsStatement && token->isAnyOf({"commit", "rollback"})) {
            const auto end = std::find_if(token, tokens.end(), [](const sql::Token& next) { return next.is(";"); });
            rewriter.replace(token->offset, end == tokens.end() ? body.size() : end->offset, "null");
            token = std::prev(end);
        }
    }
    return rewriter.finish();
}

} // namespace

std::string withoutCommits(std::string_view statement)
{
    sql::Rewriter rewriter(statement);
    for (const auto& token : sql::scan(statement)) {
        if (token.kind == sql::Token::Kind::String && token.text.starts_with('$')) {
            const auto start = token.offset + token.text.find('$', 1) + 1;
            const auto body = token.value();
            rewriter.replace(start, start + body.size(), bodyWithoutCommits(body));
        }
    }
    return rewriter.finish();
}

void disarmProcedures(twin::Clone& clone)
{
    for (const auto& row : queryCatalog(clone.backend(), embedded::impact::committingProcedures).rows) {
        attempt(clone, withoutCommits(row[0].value_or("")));
    }
}

} // namespace countersign::impact
