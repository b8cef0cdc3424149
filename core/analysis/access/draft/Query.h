#pragma once

#include "access/draft/Source.h"
#include "sql/Parser.h"
#include "sql/Scanner.h"

namespace countersign::access::draft {

/// One SELECT as both tokens and tree, so that parts of its text can be replaced and the rest kept as written.
class Query {
public:
    /// Absent for anything but one SELECT. The first token is then the first of the statement.
    static std::optional<Query> read(const std::string& text);
    static std::optional<Query> ofExpression(const std::string& expression) { return read("SELECT " + expression); }
    /// Absent where the body is more than one query or one RETURN.
    static std::optional<Query> ofBody(const Function& function);

    [[nodiscard]] sql::Node tree() const { return m_script.statements().front().tree(); }
    [[nodiscard]] const std::vector<sql::Token>& tokens() const { return m_tokens; }

    /// The call, relation, column or CURRENT_USER that starts at this token.
    [[nodiscard]] sql::Node nodeAt(std::size_t token) const;
    /// The token after the dotted name that starts here.
    [[nodiscard]] std::size_t endOfName(std::size_t token) const;
    /// The tokens that bound the arguments in the parenthesis that opens here: itself, each comma, and its partner.
    [[nodiscard]] std::vector<std::size_t> delimitersFrom(std::size_t opening) const;
    [[nodiscard]] bool hasCommonTable(std::string_view name) const { return m_commonTables.contains(name); }
    [[nodiscard]] bool isInFrom(sql::Node call) const { return m_callsInFrom.contains(call["location"].integer()); }
    /// Whether it is one value, with no FROM or any other clause.
    [[nodiscard]] bool isExpression() const;

private:
    explicit Query(sql::Script script);

    sql::Script m_script;
    std::vector<sql::Token> m_tokens;
    std::map<std::size_t, sql::Node> m_nodes;
    std::set<std::string_view> m_commonTables;
    std::set<std::int64_t> m_callsInFrom;
};

/// Null for a common table expression, and for what does not exist.
const Relation* relationOf(sql::Node rangeVar, const Query& query, const SearchPath& path, Source& source);

/// Null for PostgreSQL's own functions, and where the number of arguments does not tell which one is meant.
const Function* functionOf(sql::Node call, const SearchPath& path, Source& source);

sql::Node withoutCasts(sql::Node expression);

/// Replaces each run of tokens that reads like `pattern`, in which `$1` stands for any one token.
std::string withTokensReplaced(const std::string& text, std::string_view pattern, std::string_view replacement);

} // namespace countersign::access::draft
