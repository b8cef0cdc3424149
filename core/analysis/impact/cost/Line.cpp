#include "impact/cost/Line.h"

#include "impact/Syntax.h"
#include "impact/Write.h"
#include "sql/Quoting.h"
#include "sql/Rewriter.h"

#include <fmt/format.h>

namespace countersign::impact {

namespace {

std::string withValues(const std::string& text, const Bindings& bindings, Relations& relations)
{
    if (bindings.values.empty()) {
        return text;
    }
    return sql::replaceParameters(text, [&](std::size_t number) {
        if (number == 0 || number > bindings.values.size()) {
            return fmt::format("${}", number);
        }
        const auto& value = bindings.values[number - 1];
        const auto literal = value ? sql::quoteLiteral(*value) : "null";
        const auto type = number <= bindings.types.size() ? bindings.types[number - 1] : 0;
        return type == 0 ? fmt::format("({})", literal) : fmt::format("({}::{})", literal, relations.typeName(type));
    });
}

Line::Kind kindOf(const Line& line)
{
    using model::StatementClass;
    const auto& found = line.classification;
    const auto tree = line.tree();
    if (found.onlyReads()) {
        return Line::Kind::Plain;
    }
    const auto writes = line.script ? writesOf(line.script->statements().front()) : std::nullopt;
    if (writes && !writes->empty()) {
        return Line::Kind::Write;
    }
    if (tree.is("DoStmt") || tree.is("CallStmt")) {
        return Line::Kind::Code;
    }
    if (found.statementClass == StatementClass::Write && !tree.is("LockStmt")) {
        return Line::Kind::Plain;
    }
    return tree.is("SelectStmt") ? Line::Kind::Code : Line::Kind::Command;
}

} // namespace

Line lineOf(const AssessedStatement& statement, Relations& relations)
{
    Line line{.sql = withValues(statement.sql, statement.bindings, relations),
              .classification = statement.classification,
              .isFaithful = statement.bindings.areReadable};
    line.script = unwrap(line.sql, statement.classification.resolved.get(),
                         [&relations](postgres::Oid type) { return relations.typeName(type); });
    if (line.script) {
        line.sql = line.script->text();
    }
    line.kind = kindOf(line);
    return line;
}

} // namespace countersign::impact
