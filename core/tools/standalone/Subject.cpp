#include "standalone/Subject.h"

#include "catalog/Loader.h"
#include "model/Text.h"
#include "sql/Parser.h"
#include "sql/Redaction.h"
#include "standalone/Standalone.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::standalone {
namespace {

using Sources = std::map<std::string, std::shared_ptr<const classify::Source>>;

/// The session's prepared statements and cursors.
struct Names {
    Sources prepared;
    Sources cursors;

    void follow(const classify::NameChange& change)
    {
        using enum classify::NameChange::Kind;
        if (change.kind == DeallocateAll || change.kind == DiscardAll) {
            prepared.clear();
        }
        if (change.kind == CloseAll || change.kind == DiscardAll) {
            cursors.clear();
        }
        (change.kind == Prepare || change.kind == Deallocate ? prepared : cursors)[change.name] = change.source;
    }
};

std::vector<std::string> schemasOnPath(postgres::Backend& backend, const std::string& withImplicit)
{
    std::vector<std::string> schemas;
    for (const auto& row :
         backend.query("select pg_catalog.unnest(pg_catalog.current_schemas($1))", {withImplicit}).rows) {
        schemas.push_back(row.at(0).value_or(""));
    }
    return schemas;
}

/// A CI's log is no place for a password.
std::string withoutPasswords(std::string_view sql)
{
    return sql::redactPasswords(sql, [](std::string_view) { return std::string("redacted"); });
}

void addStatement(review::Subject& subject, std::string_view sql, classify::Classification found)
{
    const std::string resolved = found.resolved ? found.resolved->sql : "";
    model::Request& request = subject.request;
    request.statements.push_back({.sql = withoutPasswords(sql),
                                  .objects = found.objects,
                                  .statementClass = found.statementClass,
                                  .reasons = found.reasons,
                                  .resolvedSql = withoutPasswords(resolved)});
    request.statementClass = std::max(request.statementClass, found.statementClass);
    request.runsAlone = request.statements.size() == 1 && found.runsAlone;
    const model::Statement& shown = request.statements.back();
    subject.statements.push_back(
        {.classification = std::move(found), .isRedacted = shown.sql != sql || shown.resolvedSql != resolved});
}

std::string describeSyntaxError(const sql::SyntaxError& error, std::string_view sql)
{
    std::size_t line = 1;
    for (std::size_t position = 1; position < error.position && !sql.empty(); ++position) {
        line += model::takeCharacter(sql).codePoint == U'\n' ? 1U : 0U;
    }
    return error.position == 0 ? error.message : fmt::format("line {}: {}", line, error.message);
}

/// Throws SyntaxError where the server, which is never sent the text, is sure to refuse it too.
std::string whyUnreadable(const sql::ParseResult& parsed, std::string_view sql, const catalog::Snapshot& snapshot)
{
    const auto* error = std::get_if<sql::SyntaxError>(&parsed);
    if (error == nullptr) {
        return "it nests too deeply to be read";
    }
    if (snapshot.serverVersion() / 10000 <= sql::grammarVersion()) {
        throw SyntaxError(describeSyntaxError(*error, sql));
    }
    return fmt::format("the grammar of PostgreSQL {} cannot read it ({})", sql::grammarVersion(),
                       describeSyntaxError(*error, sql));
}

} // namespace

review::Subject subjectOf(const std::string& sql, postgres::Backend& backend)
{
    review::Subject subject;
    subject.context = {
        .snapshot = catalog::load(backend), .searchPath = schemasOnPath(backend, "true"), .isParsedAfresh = true};
    subject.request.target.searchPath = schemasOnPath(backend, "false");
    subject.request.schemaFingerprint = subject.context.snapshot->fingerprint();
    subject.request.statementClass = model::StatementClass::Read;

    Names names;
    classify::Context context = subject.context;
    context.preparedStatement = [&](const std::string& name) { return names.prepared[name]; };
    context.cursor = [&](const std::string& name) { return names.cursors[name]; };
    classify::Classifier classifier(std::move(context));

    const sql::ParseResult parsed = sql::parse(sql);
    const auto* script = std::get_if<sql::Script>(&parsed);
    if (script == nullptr) {
        addStatement(subject, sql, classifier.executeUnreadable(whyUnreadable(parsed, sql, *subject.context.snapshot)));
        return subject;
    }
    if (script->statements().empty()) {
        throw SyntaxError("the text holds no statement");
    }
    for (const sql::Statement& statement : script->statements()) {
        classify::Classification found = classifier.execute(statement);
        if (found.nameChange) {
            names.follow(*found.nameChange);
        }
        addStatement(subject, statement.text(), std::move(found));
    }
    return subject;
}

} // namespace countersign::standalone
