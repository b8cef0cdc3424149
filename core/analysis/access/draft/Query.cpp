#include "access/draft/Query.h"

#include "sql/Rewriter.h"

#include <algorithm>
#include <span>

namespace countersign::access::draft {
namespace {

using Tokens = std::span<const sql::Token>;

Tokens withoutLast(Tokens tokens, std::string_view spelling)
{
    return !tokens.empty() && tokens.back().is(spelling) ? tokens.first(tokens.size() - 1) : tokens;
}

Tokens withoutFirst(Tokens tokens, std::string_view spelling)
{
    return !tokens.empty() && tokens.front().is(spelling) ? tokens.subspan(1) : tokens;
}

bool fits(const sql::Token& token, const sql::Token& wanted)
{
    return wanted.kind == sql::Token::Kind::Parameter || token.text == wanted.text ||
           (wanted.kind == sql::Token::Kind::Word && token.is(sql::lowerCase(wanted.text)));
}

/// Whether the tokens from `begin` up to `end` are a value by themselves: not the start of a longer name, the list of
/// a call or an IN, or a subquery with an alias.
bool standsAlone(Tokens tokens, std::size_t begin, std::size_t end)
{
    using enum sql::Token::Kind;
    const auto isName = [](const sql::Token& token) {
        return token.kind == QuotedIdentifier ||
               (token.kind == Word &&
                !token.isAnyOf({"and", "or", "not", "is", "select", "where", "when", "then", "else"}));
    };
    if (end < tokens.size() && tokens[end].isAnyOf({"[", "(", "."})) {
        return false;
    }
    if (begin == 0 || !tokens[begin].is("(") || tokens[begin - 1].kind == Operator) {
        return true;
    }
    return !isName(tokens[begin - 1]) && (end == tokens.size() || !isName(tokens[end]));
}

} // namespace

Query::Query(sql::Script script)
    : m_script(std::move(script))
    , m_tokens(sql::scan(m_script.text()))
{
    while (m_tokens.back().is(";")) {
        m_tokens.pop_back();
    }
    sql::walk(tree(), [this](sql::Node node) {
        if (node.is("FuncCall") || node.is("RangeVar") || node.is("ColumnRef") || node.is("SQLValueFunction")) {
            m_nodes.emplace(static_cast<std::size_t>(node["location"].integer()), node);
        } else if (node.is("RangeFunction")) {
            for (const sql::Node function : node["functions"]) {
                m_callsInFrom.insert(function.at(0)["location"].integer());
            }
        } else if (node.is("CommonTableExpr")) {
            m_commonTables.insert(node["ctename"].text());
        }
        return true;
    });
}

std::optional<Query> Query::read(const std::string& text)
{
    auto script = sql::parseOne(text);
    if (!script || !script->statements()[0].tree().is("SelectStmt")) {
        return std::nullopt;
    }
    return Query(std::move(*script));
}

std::optional<Query> Query::ofBody(const Function& function)
{
    const std::vector<sql::Token> all = sql::scan(function.body);
    Tokens tokens = withoutLast(all, ";");
    if (!tokens.empty() && tokens.front().is("begin")) {
        tokens = withoutLast(withoutFirst(tokens.subspan(1), "atomic"), "end");
    }
    const bool returns = tokens.size() > 1 && tokens.front().is("return");
    const bool returnsQuery = returns && function.language == "plpgsql" && tokens[1].is("query");
    tokens = tokens.subspan((returns ? 1U : 0U) + (returnsQuery ? 1U : 0U));
    if (tokens.empty() || (function.language != "sql" && !(function.language == "plpgsql" && returns))) {
        return std::nullopt;
    }
    const std::string text = function.body.substr(tokens.front().offset, tokens.back().end() - tokens.front().offset);
    return returns && !returnsQuery ? ofExpression(text) : read(text);
}

sql::Node Query::nodeAt(std::size_t token) const
{
    const auto found = m_nodes.find(m_tokens[token].offset);
    return found == m_nodes.end() ? sql::Node() : found->second;
}

std::size_t Query::endOfName(std::size_t token) const
{
    while (token + 2 < m_tokens.size() && m_tokens[token + 1].is(".")) {
        token += 2;
    }
    return token + 1;
}

std::vector<std::size_t> Query::delimitersFrom(std::size_t opening) const
{
    if (opening >= m_tokens.size() || !m_tokens[opening].is("(")) {
        return {};
    }
    std::vector<std::size_t> delimiters{opening};
    for (std::size_t at = opening + 1, depth = 1; depth > 0; ++at) {
        const sql::Token& token = m_tokens.at(at);
        depth += token.is("(") || token.is("[") ? 1U : 0U;
        depth -= token.is(")") || token.is("]") ? 1U : 0U;
        if (depth == 0 || (depth == 1 && token.is(","))) {
            delimiters.push_back(at);
        }
    }
    return delimiters;
}

bool Query::isExpression() const
{
    bool hasClause = false;
    tree().forEachChild([&](std::string_view field, sql::Node) { hasClause = hasClause || field != "targetList"; });
    const sql::Node targets = tree()["targetList"];
    return !hasClause && m_tokens.front().is("select") && targets.size() == 1 && !targets.at(0)["name"];
}

const Relation* relationOf(sql::Node rangeVar, const Query& query, const SearchPath& path, Source& source)
{
    const std::string schema(rangeVar["schemaname"].text());
    const std::string name(rangeVar["relname"].text());
    if (schema.empty() && query.hasCommonTable(name)) {
        return nullptr;
    }
    return source.relation(schema.empty() ? path : SearchPath{schema}, name);
}

const Function* functionOf(sql::Node call, const SearchPath& path, Source& source)
{
    const std::vector<std::string_view> name = call["funcname"].names();
    const SearchPath schemas = name.size() == 1 ? path : SearchPath{std::string(name[name.size() - 2])};
    const std::vector<Function>& candidates = source.functions(schemas, std::string(name.back()));
    const auto takesThem = [count = call["args"].size()](const Function& function) {
        return function.parameterTypes.size() == count;
    };
    return std::ranges::count_if(candidates, takesThem) == 1 ? &*std::ranges::find_if(candidates, takesThem) : nullptr;
}

sql::Node withoutCasts(sql::Node expression)
{
    while (expression.is("TypeCast")) {
        expression = expression["arg"];
    }
    return expression;
}

std::string withTokensReplaced(const std::string& text, std::string_view pattern, std::string_view replacement)
{
    const std::vector<sql::Token> wanted = sql::scan(pattern);
    const std::vector<sql::Token> tokens = sql::scan(text);
    sql::Rewriter rewriter(text);
    for (std::size_t at = 0; at + wanted.size() <= tokens.size(); ++at) {
        const Tokens run = Tokens(tokens).subspan(at, wanted.size());
        const std::size_t next = at + wanted.size();
        if (std::ranges::equal(run, wanted, fits) && standsAlone(tokens, at, next)) {
            rewriter.replace(run.front().offset, run.back().end(), replacement);
            at = next - 1;
        }
    }
    return rewriter.finish();
}

} // namespace countersign::access::draft
