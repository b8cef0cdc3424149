#include "review/SchemaGuard.h"

#include "review/Keywords.h"
#include "sql/Scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

namespace countersign::review {

namespace {

using model::SchemaAction;
using model::SchemaChange;

bool rollsBack(const model::Statement& statement)
{
    return opensWith(statement.sql, {"rollback", "abort"});
}

bool controlsTransaction(const model::Statement& statement)
{
    return rollsBack(statement) || opensWith(statement.sql, {"commit", "end", "savepoint"});
}

bool isWrite(const model::Statement& statement)
{
    return statement.statementClass != model::StatementClass::Read && !controlsTransaction(statement);
}

bool changesOnlyRows(const model::Statement& statement)
{
    return statement.statementClass <= model::StatementClass::Write ||
           statement.statementClass == model::StatementClass::Destructive;
}

/// The twin's database has another name, so what a statement openly does to the target's is not in the diff.
bool isOpenlyAboutDatabase(const SchemaChange& change, const model::Request& request)
{
    const auto name = sql::lowerCase(fmt::format("{} {}", change.kind, change.name));
    const auto namesDatabase = [](const model::Statement& statement) {
        return opensWith(statement.sql, {"alter", "grant", "revoke", "comment"}) &&
               std::ranges::any_of(sql::scan(statement.sql), [](const auto& token) { return token.is("database"); });
    };
    return name.ends_with("database current") && std::ranges::any_of(request.statements, namesDatabase);
}

std::string inWords(const SchemaChange& change, std::string_view create, std::string_view alter, std::string_view drop)
{
    const auto verb = change.action == SchemaAction::Create ? create
                      : change.action == SchemaAction::Drop ? drop
                                                            : alter;
    return fmt::format("{} the {} {}", verb, change.kind, change.name);
}

enum class Match { ByName, Exactly };

std::optional<Breach> findUnsigned(const std::vector<SchemaChange>& real, const model::Request& request, Match match)
{
    std::map<std::pair<std::string_view, std::string_view>, std::set<std::string_view>> digests;
    for (const auto& change : request.evidence.impact.schemaChanges) {
        digests[{change.kind, change.name}].insert(change.digest);
    }
    for (const auto& change : real) {
        const auto approved = digests.find({change.kind, change.name});
        const auto deed = inWords(change, "created", "changed", "dropped");
        if (approved == digests.end()) {
            if (!isOpenlyAboutDatabase(change, request)) {
                return Breach{fmt::format("it {}, which is not in the schema change that was approved", deed)};
            }
        } else if (match == Match::Exactly && !approved->second.contains(change.digest)) {
            return Breach{fmt::format("it {}, which the schema change that was approved leaves otherwise", deed)};
        }
    }
    return std::nullopt;
}

} // namespace

SchemaGuard::SchemaGuard(const model::Request& request, classify::CatalogChange foreseen)
    : m_request(request)
    , m_scrutiny(scrutinyOf(request, foreseen))
{
}

SchemaGuard::Scrutiny SchemaGuard::scrutinyOf(const model::Request& request, classify::CatalogChange foreseen)
{
    const auto& impact = request.evidence.impact;
    if (foreseen == classify::CatalogChange::Shared || !std::ranges::all_of(request.statements, changesOnlyRows)) {
        return impact.isRehearsed && !impact.failure ? Scrutiny::Definitions : Scrutiny::None;
    }
    // TRUNCATE, which a trigger may run too, and temporary objects write to the catalogs without changing the schema.
    const bool mayTruncate = request.statementClass == model::StatementClass::Destructive &&
                             (!impact.discards.empty() || !impact.rowsAreComplete);
    return mayTruncate || foreseen == classify::CatalogChange::Temporary ? Scrutiny::Definitions : Scrutiny::Counters;
}

std::size_t SchemaGuard::endOfStretch(std::size_t statement) const
{
    const auto& statements = m_request.statements;
    auto last = statement;
    for (auto next = statement + 1; next < statements.size() && !controlsTransaction(statements[next]); ++next) {
        last = isWrite(statements[next]) ? next : last;
    }
    return last;
}

void SchemaGuard::before(postgres::Backend& backend, std::optional<std::size_t> statement)
{
    m_statement = statement;
    if (m_scrutiny == Scrutiny::None || (m_stretch && m_stretch->last && statement <= m_stretch->last)) {
        return;
    }
    m_stretch = Stretch{statement ? std::optional(endOfStretch(*statement)) : std::nullopt,
                        schema::countCatalogWrites(backend)};
    // Later requests may have changed the schema since, so work that was put off starts from a picture of its own.
    const bool needsPicture = m_scrutiny == Scrutiny::Definitions || !m_stretch->catalogWrites;
    if (!m_watch && needsPicture && (statement || schema::hasDeferrableTriggers(backend))) {
        m_watch.emplace(backend, m_request.statements);
    }
}

std::optional<Breach> SchemaGuard::after(postgres::Backend& backend)
{
    if (!m_stretch || (m_statement && m_statement != m_stretch->last)) {
        return std::nullopt;
    }
    if (auto breach = closeStretch(backend)) {
        return breach;
    }
    if (!m_statement) {
        return m_isDue ? checkWhole(backend) : checkSoFar(backend);
    }
    const auto rest = std::span(m_request.statements).subspan(*m_statement + 1);
    m_isDue = std::ranges::none_of(rest, isWrite);
    // What a batch's own rollback leaves shows only at the next commit.
    return m_isDue && std::ranges::none_of(rest, rollsBack) ? checkWhole(backend) : std::nullopt;
}

std::optional<Breach> SchemaGuard::closeStretch(postgres::Backend& backend)
{
    const auto earlier = std::exchange(m_stretch, std::nullopt)->catalogWrites;
    const auto later = schema::countCatalogWrites(backend);
    if (earlier && earlier == later) {
        return std::nullopt;
    }
    if (m_watch) {
        m_watch->noteOwnChanges(backend);
        m_hasUncheckedChanges = true;
    } else if (earlier) {
        return Breach{"it wrote to the system catalogs, at a point where no schema change was approved"};
    }
    return std::nullopt;
}

std::optional<Breach> SchemaGuard::checkSoFar(postgres::Backend& backend)
{
    std::optional<Breach> breach;
    if (m_watch && m_hasUncheckedChanges) {
        breach = findUnsigned(m_watch->compare(backend, {}).changes, m_request,
                              m_isCompared ? Match::Exactly : Match::ByName);
    }
    if (!breach && m_isCompared) {
        m_watch.reset();
    }
    m_hasUncheckedChanges = breach.has_value();
    return breach;
}

std::optional<Breach> SchemaGuard::checkWhole(postgres::Backend& backend)
{
    const auto& approved = m_request.evidence.impact.schemaChanges;
    if (m_watch && (m_hasUncheckedChanges || !approved.empty())) {
        const auto findings = m_watch->compare(backend, approved);
        if (auto breach = findUnsigned(findings.changes, m_request, Match::Exactly)) {
            return breach;
        }
        if (findings.missing) {
            return Breach{fmt::format("it did not {}, as the schema change that was approved does",
                                      inWords(*findings.missing, "create", "change", "drop"))};
        }
    }
    m_watch.reset();
    m_hasUncheckedChanges = false;
    m_isDue = false;
    m_isCompared = true;
    return std::nullopt;
}

} // namespace countersign::review
