#include "access/draft/Grants.h"

#include "access/rules/Condition.h"
#include "sql/Quoting.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::access::draft {
namespace {

using model::Operation;
using Clause = Translator::Clause;

Grant tableGrant(const Relation& table, const Actor& actor, Operation operation, Translator& translator)
{
    Grant grant;
    grant.rows =
        translator.condition(table, actor, operation, operation == Operation::Insert ? Clause::Check : Clause::Using);
    if (operation == Operation::Update) {
        const std::string after = translator.condition(table, actor, operation, Clause::Check);
        grant.becomes = after == grant.rows ? std::nullopt : std::optional(after);
    }
    return grant;
}

std::vector<const Relation*> relationsReadBy(const Query& query, Source& source)
{
    std::vector<const Relation*> relations;
    sql::walk(query.tree(), [&](sql::Node node) {
        if (const Relation* relation = node.is("RangeVar") ? relationOf(node, query, {}, source) : nullptr) {
            relations.push_back(relation);
        }
        return true;
    });
    return relations;
}

/// A condition on a table's row, restated for the row of a view that shows the table's columns. Absent where it needs
/// a column that the view leaves out.
std::optional<std::string> throughView(const std::string& condition, const Relation& table, const Relation& view,
                                       const Query& query)
{
    if (condition == "true" || condition == "false") {
        return condition;
    }
    std::map<std::string, std::string> shown;
    auto name = view.columns.begin();
    for (const sql::Node target : query.tree()["targetList"]) {
        if (target["val"].is("ColumnRef")) {
            shown.emplace(target["val"]["fields"].names().back(), *name);
        }
        ++name;
    }
    const std::vector<sql::Token> tokens = sql::scan(condition);
    std::string bindings;
    for (const std::string& column : table.columns) {
        if (std::ranges::none_of(tokens, [&](const sql::Token& token) { return token.value() == column; })) {
            continue;
        }
        if (!shown.contains(column)) {
            return std::nullopt;
        }
        bindings += fmt::format("{}{} AS {}", bindings.empty() ? "" : ", ", sql::quoteIdentifier(shown.at(column)),
                                sql::quoteIdentifier(column));
    }
    return fmt::format("EXISTS (SELECT FROM (SELECT {}) {} WHERE {})", bindings, sql::quoteIdentifier(table.name.name),
                       condition);
}

std::optional<Grant> writeThroughView(const Relation& view, const Query& query, const Actor& inner, Operation operation,
                                      Translator& translator, Source& source)
{
    const sql::Node from = query.tree()["fromClause"];
    const Relation* table =
        from.size() == 1 && from.at(0).is("RangeVar") ? relationOf(from.at(0), query, {}, source) : nullptr;
    if (table == nullptr || table->query) {
        return std::nullopt;
    }
    if (!source.privileges(*table, inner.role).contains(operation)) {
        return Grant{.rows = "false"};
    }
    const Grant direct = tableGrant(*table, inner, operation, translator);
    const auto rows = throughView(direct.rows, *table, view, query);
    const auto becomes = direct.becomes ? throughView(*direct.becomes, *table, view, query) : std::nullopt;
    if (!rows || direct.becomes.has_value() != becomes.has_value()) {
        return std::nullopt;
    }
    return Grant{.rows = *rows, .becomes = becomes};
}

Grant viewGrant(const Relation& view, const Actor& actor, Operation operation, Translator& translator, Source& source)
{
    const std::optional<Query> query = Query::read(view.query.value_or(""));
    if (!query) {
        return {};
    }
    const Actor inner = actor.within(view);
    if (operation != Operation::Select) {
        if (auto grant = writeThroughView(view, *query, inner, operation, translator, source)) {
            return *std::move(grant);
        }
        translator.doubt("Writes through this view are taken to reach the rows that it shows.");
    }
    const auto isReadable = [&](const Relation* relation) {
        return source.privileges(*relation, inner.role).contains(Operation::Select);
    };
    if (!std::ranges::all_of(relationsReadBy(*query, source), isReadable)) {
        return {.rows = "false"};
    }
    const std::optional<std::string> seen = translator.viewQuery(view, actor);
    if (!seen) {
        return {};
    }
    std::string columns;
    for (const std::string& column : view.columns) {
        columns += (columns.empty() ? "" : ", ") + sql::quoteIdentifier(column);
    }
    return {.rows = fmt::format("ROW({})::text IN (SELECT ROW(seen.*)::text FROM ({}) seen)", columns, *seen)};
}

} // namespace

DraftedGrants grantsOn(const Relation& relation, const Persona& persona, Translator& translator, Source& source)
{
    const Actor actor{persona.role, persona.role};
    DraftedGrants drafted;
    for (const auto& [operation, privilege] : source.privileges(relation, persona.role)) {
        if (!privilege.hasSchemaUsage) {
            continue;
        }
        Grant grant = relation.query ? viewGrant(relation, actor, operation, translator, source)
                                     : tableGrant(relation, actor, operation, translator);
        grant.columns = privilege.columns;
        if (faultOfCondition(grant.rows) || faultOfCondition(grant.becomes.value_or("true"))) {
            translator.doubt(fmt::format("A policy for {} cannot be read as a rule, and is left out.", persona.name));
        } else if (grant.rows != "false" && grant.becomes != "false") {
            drafted.grants.emplace(operation, std::move(grant));
        }
    }
    drafted.doubts = translator.takeDoubts();
    return drafted;
}

} // namespace countersign::access::draft
