#include "impact/Syntax.h"

#include "classify/Circumstances.h"
#include "impact/Phrase.h"
#include "sql/Options.h"
#include "sql/Quoting.h"
#include "sql/Rewriter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::impact {

namespace {

std::string explainedText(Phrase explain)
{
    auto rest = explain.from(1);
    if (rest.has(0, "(")) {
        rest = rest.enclosed().after;
    }
    while (rest.has(0, "analyze") || rest.has(0, "analyse") || rest.has(0, "verbose")) {
        rest = rest.from(1);
    }
    return rest.text();
}

std::string executedText(Phrase execute, const classify::Source& prepared,
                         const std::function<std::string(postgres::Oid)>& typeName)
{
    const auto arguments = execute.enclosed().before.split(",");
    return sql::replaceParameters(prepared.sql, [&](std::size_t number) -> std::string {
        if (number == 0 || number > arguments.size()) {
            return "null";
        }
        const auto argument = arguments[number - 1].text();
        const auto type = number <= prepared.parameterTypes.size() ? prepared.parameterTypes[number - 1] : 0;
        return type == 0 ? fmt::format("({})", argument) : fmt::format("(({})::{})", argument, typeName(type));
    });
}

} // namespace

std::optional<sql::Script> unwrap(const std::string& text, const classify::Source* prepared,
                                  const std::function<std::string(postgres::Oid)>& typeName)
{
    auto script = sql::parseOne(text);
    if (!script) {
        return script;
    }
    const auto& statement = script->statements().front();
    const auto tree = statement.tree();
    if (tree.is("ExplainStmt") && sql::isOptionOn(tree["options"], "analyze")) {
        return unwrap(explainedText(Phrase(sql::scan(statement.text()))), prepared, typeName);
    }
    if (tree.is("CopyStmt") && tree["query"]) {
        return sql::parseOne(Phrase(sql::scan(statement.text())).enclosed().before.text());
    }
    if (tree.is("ExecuteStmt") && prepared != nullptr) {
        return sql::parseOne(executedText(Phrase(sql::scan(statement.text())), *prepared, typeName));
    }
    return script;
}

bool hasUntypedArguments(const std::string& text, const classify::Source& prepared)
{
    const auto script = sql::parseOne(text);
    const auto tree = script ? script->statements().front().tree() : sql::Node();
    std::size_t index = 0;
    for (const auto argument : (tree.is("ExplainStmt") ? tree["query"] : tree)["params"]) {
        const bool isDeclared = index < prepared.parameterTypes.size() && prepared.parameterTypes[index] != 0;
        // Strings, integers and NULL mean the same in place as they do after the conversion.
        if (!isDeclared && (!argument.is("A_Const") || argument["fval"])) {
            return true;
        }
        ++index;
    }
    return false;
}

std::string relationName(sql::Node rangeVar)
{
    return sql::quoteQualified(rangeVar["schemaname"].text(), rangeVar["relname"].text());
}

std::string dottedName(sql::Node parts)
{
    std::vector<std::string> quoted;
    for (const auto part : parts.names()) {
        quoted.push_back(sql::quoteIdentifier(part));
    }
    return fmt::format("{}", fmt::join(quoted, "."));
}

bool branchesOnClock(sql::Node tree)
{
    bool branches = false;
    sql::walk(tree, [&branches](sql::Node node) {
        if (node.is("FuncCall")) {
            const auto name = node["funcname"].names().back();
            branches = branches || (classify::isClockFunction(name) && node["args"].size() < 2);
        } else if (node.is("SQLValueFunction")) {
            branches = branches || classify::isClockKeyword(node["op"].text());
        }
        return !(node.is("A_Expr") && (node["lexpr"].is("ColumnRef") || node["rexpr"].is("ColumnRef")));
    });
    return branches;
}

Mentions::Mentions(sql::Node tree)
{
    sql::walk(tree, [this](sql::Node node) {
        if (node.is("RangeVar")) {
            relations.insert(relationName(node));
        } else if (node.is("FuncCall")) {
            const auto name = node["funcname"].names().back();
            const std::vector<std::string_view> nulls(node["args"].size(), "null");
            calls.insert({std::string(name),
                          fmt::format("select {}({})", dottedName(node["funcname"]), fmt::join(nulls, ", "))});
        }
        return true;
    });
}

} // namespace countersign::impact
