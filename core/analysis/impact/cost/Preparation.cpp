#include "impact/cost/Preparation.h"

#include "catalog/Snapshot.h"
#include "impact/History.h"
#include "impact/Syntax.h"
#include "postgres/Savepoint.h"
#include "sql/Scanner.h"
#include "sql/Words.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::impact {

namespace {

bool isStatementOf(const std::string& text, sql::Words types)
{
    const auto script = sql::parseOne(text);
    return script && types.contains(script->statements().front().tree().type());
}

std::vector<model::EarlierStatement> changesToReplay(const model::Request& request)
{
    auto statements = request.transaction.value_or(model::OpenTransaction()).statements;
    std::erase_if(statements, [](const model::EarlierStatement& statement) {
        return statement.statementClass <= model::StatementClass::Write ||
               isStatementOf(statement.sql, sql::Words("InsertStmt UpdateStmt DeleteStmt MergeStmt CopyStmt"));
    });
    return statements;
}

bool usesTemporaryObjects(const Line& line)
{
    return line.needsTwin() && std::ranges::any_of(line.classification.objects, [](std::string_view name) {
               return catalog::isTemporarySchema(name.substr(0, name.find('.')));
           });
}

bool undoesEarlierChanges(const std::vector<Line>& lines)
{
    using Kind = classify::TransactionControl::Kind;
    for (const auto& line : lines) {
        if (const auto kind = line.classification.control.kind; kind == Kind::Commit || kind == Kind::Rollback) {
            return kind == Kind::Rollback;
        }
    }
    return false;
}

} // namespace

twin::CloneRequest cloneRequestFor(const model::Request& request, const classify::Context& context)
{
    twin::CloneRequest wanted{.role = request.target.role, .searchPath = request.target.searchPath};
    // Inside a transaction the fingerprint may cover changes that no other connection can see.
    if (!request.transaction) {
        wanted.fingerprint = request.schemaFingerprint;
    }
    if (wanted.searchPath.empty() && context.searchPath) {
        // First on the path, pg_catalog would be where new objects go.
        std::ranges::copy_if(*context.searchPath, std::back_inserter(wanted.searchPath), [](const std::string& name) {
            return name != "pg_catalog" && !catalog::isTemporarySchema(name);
        });
    }
    for (const auto& [name, value] : request.settings) {
        const auto key = sql::lowerCase(name);
        if (key == "check_function_bodies" || !isOperationalSetting(key)) {
            wanted.settings.emplace(name, value);
        }
    }
    return wanted;
}

std::optional<std::string> findObstacle(const std::vector<Line>& lines, const model::Request& request,
                                        const classify::Context& context)
{
    if (request.transaction && request.transaction->omitted > 0) {
        return "Its transaction has run more statements than the gate keeps, so the twin cannot catch up with it.";
    }
    if (undoesEarlierChanges(lines) && !changesToReplay(request).empty()) {
        return "It rolls back schema changes that its transaction made earlier.";
    }
    if (context.snapshot->hasTemporaryObjects() && std::ranges::any_of(lines, usesTemporaryObjects)) {
        return "It uses the session's temporary objects, which the twin does not have.";
    }
    return std::nullopt;
}

std::optional<std::string> prepare(twin::Clone& clone, const std::vector<Line>& lines, const model::Request& request)
{
    beginOn(clone.backend());
    for (const auto& earlier : changesToReplay(request)) {
        std::vector<twin::Parameter> parameters;
        for (const auto& value : earlier.parameters) {
            parameters.push_back({.value = value});
        }
        if (const auto outcome = attempt(clone, earlier.sql, parameters); !outcome.isApplied()) {
            return fmt::format("The twin could not repeat an earlier statement of its transaction: {}.",
                               outcome.message);
        }
    }
    for (const auto& line : lines) {
        // Only a populated view can be refreshed concurrently. If this fails, the statement itself will say why.
        if (const auto tree = line.tree(); tree.is("RefreshMatViewStmt") && tree["concurrent"].flag()) {
            attempt(clone, "refresh materialized view " + relationName(tree["relation"]));
        }
    }
    clone.backend().query("commit");
    beginOn(clone.backend());
    return std::nullopt;
}

bool hasRunCode(const model::Request& request)
{
    return std::ranges::any_of(changesToReplay(request), [](const model::EarlierStatement& statement) {
        return isStatementOf(statement.sql, sql::Words("DoStmt CallStmt SelectStmt"));
    });
}

void beginOn(postgres::Backend& backend)
{
    backend.query("begin read write");
}

twin::Outcome attempt(twin::Clone& clone, std::string_view sql, const std::vector<twin::Parameter>& parameters)
{
    postgres::Savepoint scope(clone.backend());
    auto outcome = clone.apply(sql, parameters);
    if (outcome.isApplied()) {
        scope.keep();
    }
    return outcome;
}

} // namespace countersign::impact
