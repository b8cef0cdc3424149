#include "report/Deed.h"

#include "model/Secrets.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace countersign::report {
namespace {

using Phrase = std::pair<std::string_view, std::string_view>;

constexpr auto ddlVerbs = std::to_array<Phrase>({{"create", "Create"}, {"alter", "Change"}, {"drop", "Drop"}});

constexpr auto ddlNouns = std::to_array<Phrase>({
    {"table", "a table"},
    {"index", "an index"},
    {"view", "a view"},
    {"policy", "a policy"},
    {"function", "a function"},
    {"procedure", "a procedure"},
    {"trigger", "a trigger"},
    {"schema", "a schema"},
    {"database", "a database"},
    {"extension", "an extension"},
    {"sequence", "a sequence"},
    {"type", "a type"},
    {"domain", "a domain"},
    {"role", "a role"},
    {"rule", "a rule"},
});

constexpr auto ddlModifiers = std::to_array<std::string_view>(
    {"or", "replace", "unique", "materialized", "temp", "temporary", "unlogged", "recursive", "constraint"});

constexpr auto rowKeywords =
    std::to_array<std::string_view>({"insert", "update", "delete", "merge", "with", "copy", "execute", "truncate"});

void skipBlockComment(std::string_view& sql)
{
    std::size_t depth = 0;
    do {
        const bool opens = sql.starts_with("/*");
        const bool closes = sql.starts_with("*/");
        depth = opens ? depth + 1 : closes ? depth - 1 : depth;
        sql.remove_prefix(opens || closes ? 2 : 1);
    } while (depth > 0 && !sql.empty());
}

/// In lower case. Comments are passed over as the server does it, or one could choose the headline.
std::string takeKeyword(std::string_view& sql)
{
    while (!sql.empty()) {
        if (sql.starts_with("/*")) {
            skipBlockComment(sql);
        } else if (sql.starts_with("--")) {
            sql.remove_prefix(std::min(sql.find_first_of("\r\n"), sql.size()));
        } else if (static_cast<unsigned char>(sql.front()) <= ' ') {
            sql.remove_prefix(1);
        } else {
            break;
        }
    }
    std::string word;
    for (; !sql.empty(); sql.remove_prefix(1)) {
        const auto lowered = static_cast<char>(sql.front() | 0x20);
        if (lowered < 'a' || lowered > 'z') {
            break;
        }
        word += lowered;
    }
    return word;
}

/// A verb in the imperative, and its object.
Phrase phraseOfClass(model::StatementClass statementClass)
{
    switch (statementClass) {
    case model::StatementClass::Read:
        return {"Read", "data"};
    case model::StatementClass::Write:
        return {"Write", "data"};
    case model::StatementClass::Schema:
        return {"Change", "the schema or a setting"};
    case model::StatementClass::Access:
        return {"Change", "who has access"};
    case model::StatementClass::Destructive:
        return {"Destroy", "data"};
    case model::StatementClass::Opaque:
        break;
    }
    return {"Run", "SQL of unknown effect"};
}

std::optional<Phrase> phraseOfKeywords(std::string_view sql)
{
    const std::string first = takeKeyword(sql);
    if (first == "grant" || first == "revoke") {
        return Phrase{first == "grant" ? "Grant" : "Revoke", "privileges"};
    }
    std::string second = takeKeyword(sql);
    while (std::ranges::count(ddlModifiers, second) > 0) {
        second = takeKeyword(sql);
    }
    const auto* verb = std::ranges::find(ddlVerbs, first, &Phrase::first);
    const auto* noun = std::ranges::find(ddlNouns, second, &Phrase::first);
    if (verb == ddlVerbs.end() || noun == ddlNouns.end()) {
        return std::nullopt;
    }
    return Phrase{verb->second, noun->second};
}

} // namespace

std::string nameList(const std::vector<std::string>& names)
{
    constexpr std::size_t longestName = 80;
    std::string first = visibleExcerpt(names.at(0), longestName);
    if (names.size() == 1) {
        return first;
    }
    return first + " and " +
           (names.size() == 2 ? visibleExcerpt(names[1], longestName) : quantity(std::ssize(names) - 1, "other"));
}

Deed deedOf(const model::Statement& statement)
{
    // The keywords of an opaque statement say less than its class does.
    const bool isOpaque = statement.statementClass == model::StatementClass::Opaque;
    const auto named = isOpaque ? std::nullopt : phraseOfKeywords(statement.sql);
    const auto [verb, object] = named.value_or(phraseOfClass(statement.statementClass));

    Deed deed{fmt::format("{}s {}", verb, object), fmt::format("{} {}", verb, object)};
    if (!statement.objects.empty()) {
        deed.sentence += " (" + nameList(statement.objects) + ')';
    }
    if (named && verb != "Drop" && statement.statementClass == model::StatementClass::Destructive) {
        deed.sentence += " in a way that can lose data";
    }
    return deed;
}

bool isRowStatement(const model::Statement& statement)
{
    std::string_view sql = statement.sql;
    const bool isEvident = statement.statementClass == model::StatementClass::Write ||
                           statement.statementClass == model::StatementClass::Destructive;
    return isEvident && std::ranges::count(rowKeywords, takeKeyword(sql)) > 0;
}

bool isDefinition(const model::Statement& statement)
{
    return statement.statementClass != model::StatementClass::Opaque && phraseOfKeywords(statement.sql);
}

bool mayChangeSchema(const model::Request& request)
{
    return std::ranges::any_of(request.statements, [](const model::Statement& statement) {
        return statement.statementClass >= model::StatementClass::Schema && !isRowStatement(statement) &&
               (isDefinition(statement) || !model::onlyReadsSecrets(statement));
    });
}

bool isRelation(const model::SchemaChange& change)
{
    constexpr auto kinds = std::to_array<std::string_view>({"table", "foreign table", "view", "materialized view"});
    return std::ranges::count(kinds, change.kind) > 0;
}

bool dropsRelation(const model::SchemaChange& change)
{
    return change.action == model::SchemaAction::Drop && isRelation(change);
}

} // namespace countersign::report
