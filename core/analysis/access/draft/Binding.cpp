#include "access/draft/Binding.h"

#include "access/draft/Terms.h"
#include "sql/Quoting.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::access::draft {
namespace {

/// Every name that the body gives a meaning of its own. Absent where they cannot all be known.
std::optional<std::set<std::string>> namesBoundIn(const Query& body, const SearchPath& path, Source& source)
{
    std::set<std::string> names;
    bool isComplete = true;
    sql::walk(body.tree(), [&](sql::Node node) {
        if (node.is("RangeVar")) {
            const Relation* relation = relationOf(node, body, path, source);
            isComplete = isComplete && relation != nullptr && !node["alias"]["colnames"];
            if (relation != nullptr) {
                names.insert(relation->columns.begin(), relation->columns.end());
            }
            names.emplace(node["alias"] ? node["alias"]["aliasname"].text() : node["relname"].text());
        } else if (node.is("ResTarget")) {
            names.emplace(node["name"].text());
        } else if (node.type().starts_with("Range") || (node.is("JoinExpr") && node["alias"])) {
            isComplete = false;
        }
        return true;
    });
    return isComplete ? std::optional(names) : std::nullopt;
}

bool canStandInBody(const Function& function, const Query& body, const std::vector<Argument>& arguments, Source& source)
{
    const auto bound = namesBoundIn(body, function.path, source);
    if (!bound || function.isStrict || bound->contains(function.name.name)) {
        return false;
    }
    const auto isHidden = [&](const std::string& name) { return !name.empty() && bound->contains(name); };
    return std::ranges::none_of(function.parameterNames, isHidden) &&
           std::ranges::all_of(arguments, [&](const Argument& argument) {
               return argument.isSimple && !isHidden(sql::scan(argument.text).front().value());
           });
}

} // namespace

Binding::Binding(const Function& function, const Query& body, const std::vector<Argument>& arguments, Source& source)
{
    if (arguments.empty() || canStandInBody(function, body, arguments, source)) {
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            const std::string& name = function.parameterNames[index];
            for (const std::string& key : {fmt::format("${}", index + 1), name, function.name.name + "." + name}) {
                m_replacements[key] = arguments[index].text;
            }
        }
        m_replacements.erase("");
        return;
    }
    // They come in through an outer query. So nothing in the body can capture a name in them, and a column hides a
    // parameter of its name, as it does in a SQL function.
    const std::string alias = sql::quoteIdentifier(function.name.name);
    std::vector<std::string> columns;
    std::vector<std::string> guards;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const std::string& given = function.parameterNames[index];
        const std::string name = sql::quoteIdentifier(given.empty() ? fmt::format("argument_{}", index + 1) : given);
        m_replacements[fmt::format("${}", index + 1)] = fmt::format("{}.{}", alias, name);
        columns.push_back(fmt::format("{} AS {}", arguments[index].text, name));
        guards.push_back(fmt::format("{}.{} IS NOT NULL", alias, name));
    }
    m_outerClauses = fmt::format("FROM (SELECT {}) {}{}", fmt::join(columns, ", "), alias,
                                 function.isStrict ? " WHERE " + allOf(guards) : "");
}

std::string Binding::around(const std::string& value) const
{
    return m_outerClauses.empty() ? value : fmt::format("(SELECT {} {})", value, m_outerClauses);
}

} // namespace countersign::access::draft
