#include "access/draft/Terms.h"

#include "access/draft/Query.h"

#include <algorithm>

namespace countersign::access::draft {
namespace {

std::vector<std::string> alternativesOf(const std::string& condition)
{
    const std::vector<sql::Token> tokens = sql::scan(condition);
    std::vector<std::string> alternatives;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const sql::Token& token = tokens[at];
        depth += token.is("(") || token.is("[") || token.is("case") ? 1 : 0;
        depth -= token.is(")") || token.is("]") || token.is("end") ? 1 : 0;
        if (depth == 0 && token.is("or") && at > 0 && at + 1 < tokens.size()) {
            alternatives.push_back(condition.substr(start, tokens[at - 1].end() - start));
            start = tokens[at + 1].offset;
        }
    }
    alternatives.push_back(condition.substr(start));
    return alternatives;
}

std::string joinTerms(const std::vector<std::string>& all, std::string_view junction, std::string_view neutral,
                      std::string_view decisive)
{
    std::string joined;
    for (auto term = all.begin(); term != all.end(); ++term) {
        if (*term == decisive) {
            return *term;
        }
        if (*term != neutral && std::find(all.begin(), term, *term) == term) {
            joined.append(joined.empty() ? "" : junction).append(*term);
        }
    }
    return joined.empty() ? std::string(neutral) : joined;
}

bool isTextConstant(sql::Node node)
{
    return node.is("TypeCast") && node["arg"].is("A_Const") && node["typeName"]["names"].names().back() == "text";
}

// NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth.
bool isImpossible(sql::Node node)
{
    if (node.is("BoolExpr")) {
        std::size_t impossible = 0;
        for (const sql::Node term : node["args"]) {
            impossible += isImpossible(term) ? 1U : 0U;
        }
        const std::string_view junction = node["boolop"].text();
        return junction == "AND_EXPR" ? impossible > 0 : junction == "OR_EXPR" && impossible == node["args"].size();
    }
    if (!node.is("A_Expr") || node["kind"].text() != "AEXPR_OP" || node["name"].at(0).text() != "=") {
        return false;
    }
    const sql::Node left = withoutCasts(node["lexpr"]);
    const sql::Node right = withoutCasts(node["rexpr"]);
    return left["isnull"].flag() || right["isnull"].flag() ||
           (isTextConstant(node["lexpr"]) && isTextConstant(node["rexpr"]) && left.text() != right.text());
}

} // namespace

std::string allOf(const std::vector<std::string>& terms)
{
    const bool isJoined = std::ranges::count_if(terms, [](const std::string& term) { return term != "true"; }) > 1;
    std::vector<std::string> enclosed = terms;
    for (std::string& term : enclosed) {
        if (isJoined && alternativesOf(term).size() > 1) {
            term.insert(0, "(").append(")");
        }
    }
    return joinTerms(enclosed, " AND ", "true", "false");
}

std::string anyOf(const std::vector<std::string>& terms)
{
    return joinTerms(terms, " OR ", "false", "true");
}

std::string withoutImpossible(const std::string& condition)
{
    std::vector<std::string> alternatives = alternativesOf(condition);
    std::erase_if(alternatives, [](const std::string& alternative) {
        const std::optional<Query> query = Query::ofExpression(alternative);
        return query && isImpossible(query->tree()["targetList"].at(0)["val"]);
    });
    return anyOf(alternatives);
}

} // namespace countersign::access::draft
