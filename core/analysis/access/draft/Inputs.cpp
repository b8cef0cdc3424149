#include "access/draft/Inputs.h"

#include <algorithm>

namespace countersign::access::draft {
namespace {

/// For a body that is more than one query, whose tokens still show which settings it names.
std::set<SessionInput> settingsNamedIn(const std::string& body)
{
    std::set<SessionInput> inputs;
    const std::vector<sql::Token> tokens = sql::scan(body);
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        if (tokens[at].is("current_setting") && tokens[at + 2].kind == sql::Token::Kind::String) {
            inputs.insert({SessionInput::Kind::Setting, sql::lowerCase(tokens[at + 2].value())});
        }
    }
    return inputs;
}

// NOLINTBEGIN(misc-no-recursion): helpers call helpers, and each is entered once.
class InputFinder {
public:
    explicit InputFinder(Source& source)
        : m_source(source)
    {
    }

    void search(const Query& query, const SearchPath& path, const Relation* guarded)
    {
        sql::walk(query.tree(), [&](sql::Node node) {
            if (const auto input = inputReadBy(node)) {
                m_found[*input];
            } else if (node.is("FuncCall")) {
                inputsGiving(node, path);
            } else if (node.is("A_Expr") && node["name"].at(0).text() == "=") {
                for (const auto& [left, right] : {std::pair("lexpr", "rexpr"), {"rexpr", "lexpr"}}) {
                    note(columnOf(withoutCasts(node[left]), query, path, guarded), inputsGiving(node[right], path));
                }
            }
            return true;
        });
    }

    [[nodiscard]] const std::map<SessionInput, std::vector<Identity>>& found() const { return m_found; }

private:
    void note(const std::optional<Identity>& column, const std::set<SessionInput>& inputs)
    {
        if (column && inputs.size() == 1) {
            m_found[*inputs.begin()].push_back(*column);
        }
    }

    /// The inputs whose value the expression passes on. What a query looks up by an input is another value.
    std::set<SessionInput> inputsGiving(sql::Node expression, const SearchPath& path)
    {
        std::set<SessionInput> inputs;
        sql::walk(expression, [&](sql::Node node) {
            if (const auto input = inputReadBy(node)) {
                inputs.insert(*input);
                return false;
            }
            if (const Function* helper = node.is("FuncCall") ? functionOf(node, path, m_source) : nullptr) {
                inputs.merge(inputsGivenBy(*helper));
            }
            return !node["fromClause"];
        });
        return inputs;
    }

    std::set<SessionInput> inputsGivenBy(const Function& helper)
    {
        const auto [known, isNew] = m_helpers.try_emplace(&helper);
        if (!isNew) {
            return known->second;
        }
        if (const std::optional<Query> body = Query::ofBody(helper)) {
            search(*body, helper.path, nullptr);
            known->second = inputsGiving(body->tree(), helper.path);
        } else {
            known->second = settingsNamedIn(helper.body);
        }
        for (const SessionInput& input : known->second) {
            m_found[input];
        }
        return known->second;
    }

    std::optional<Identity> columnOf(sql::Node node, const Query& query, const SearchPath& path,
                                     const Relation* guarded)
    {
        if (!node.is("ColumnRef")) {
            return std::nullopt;
        }
        const std::vector<std::string_view> parts = node["fields"].names();
        const std::string_view qualifier = parts.size() > 1 ? parts[parts.size() - 2] : "";
        std::optional<Identity> column;
        const auto consider = [&](const Relation* relation, std::string_view alias) {
            if (!column && relation != nullptr && std::ranges::count(relation->columns, parts.back()) > 0 &&
                (qualifier.empty() || qualifier == (alias.empty() ? std::string_view(relation->name.name) : alias))) {
                column = Identity{relation->name, std::string(parts.back())};
            }
        };
        consider(guarded, "");
        sql::walk(query.tree(), [&](sql::Node other) {
            if (other.is("RangeVar")) {
                consider(relationOf(other, query, path, m_source), other["alias"]["aliasname"].text());
            }
            return !column;
        });
        return column;
    }

    Source& m_source;
    std::map<SessionInput, std::vector<Identity>> m_found;
    std::map<const Function*, std::set<SessionInput>> m_helpers;
};
// NOLINTEND(misc-no-recursion)

} // namespace

std::map<SessionInput, std::vector<Identity>> inputsOfPolicies(const std::string& role, Source& source)
{
    InputFinder finder(source);
    for (const auto& [table, expression] : source.policyExpressions(role)) {
        if (const std::optional<Query> query = Query::ofExpression(expression)) {
            finder.search(*query, {}, source.relation(table));
        }
    }
    return finder.found();
}

} // namespace countersign::access::draft
