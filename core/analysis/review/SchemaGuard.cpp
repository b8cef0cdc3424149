#include "review/SchemaGuard.h"

#include "model/Secrets.h"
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
           statement.statementClass == model::StatementClass::Destructive || model::onlyReadsSecrets(statement);
}

bool commits(const model::Statement& statement)
{
    return opensWith(statement.sql, {"commit", "end"});
}

/// The twin's database has another name, so what a statement openly does to the target's is not in the diff.
bool namesDatabase(const model::Statement& statement)
{
    return opensWith(statement.sql, {"alter", "grant", "revoke", "comment"}) &&
           std::ranges::any_of(sql::scan(statement.sql), [](const auto& token) { return token.is("database"); });
}

bool concernsDatabase(const SchemaChange& change)
{
    return sql::lowerCase(fmt::format("{} {}", change.kind, change.name)).ends_with("database current");
}

bool altersRole(const model::Statement& statement)
{
    if (!opensWith(statement.sql, {"alter"})) {
        return false;
    }
    auto tokens = sql::scan(statement.sql);
    std::erase_if(tokens, [](const sql::Token& token) { return token.kind != sql::Token::Kind::Word; });
    return tokens.size() > 1 && tokens[1].isAnyOf({"role", "user", "group"});
}

const SchemaChange* findNamesake(const std::vector<SchemaChange>& changes, const SchemaChange& change)
{
    const auto found = std::ranges::find_if(
        changes, [&](const SchemaChange& other) { return other.kind == change.kind && other.name == change.name; });
    return found == changes.end() ? nullptr : &*found;
}

std::string inWords(const SchemaChange& change, std::string_view create, std::string_view alter, std::string_view drop)
{
    const auto verb = change.action == SchemaAction::Create ? create
                      : change.action == SchemaAction::Drop ? drop
                                                            : alter;
    return fmt::format("{} the {} {}", verb, change.kind, change.name);
}

std::optional<Breach> findUnsigned(const std::vector<SchemaChange>& real, const std::vector<SchemaChange>& approved,
                                   const std::vector<SchemaChange>& excused)
{
    std::map<std::pair<std::string_view, std::string_view>, std::set<std::string_view>> digests;
    for (const auto* changes : {&approved, &excused}) {
        for (const auto& change : *changes) {
            digests[{change.kind, change.name}].insert(change.digest);
        }
    }
    for (const auto& change : real) {
        const auto allowed = digests.find({change.kind, change.name});
        const auto deed = inWords(change, "created", "changed", "dropped");
        if (allowed == digests.end()) {
            return Breach{fmt::format("it {}, which is not in the schema change that was approved", deed)};
        }
        if (!allowed->second.contains(change.digest)) {
            return Breach{fmt::format("it {}, which the schema change that was approved leaves otherwise", deed)};
        }
    }
    return std::nullopt;
}

std::optional<Breach> findUnsignedRenewal(const std::set<std::string>& real, const model::Impact& impact)
{
    for (const auto& relation : real) {
        if (impact.terms && std::ranges::count(impact.terms->renewedRelations, relation) == 0) {
            return Breach{fmt::format("it emptied, rewrote or restarted {}, which its rehearsal did not", relation)};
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
        return impact.isRehearsed || impact.terms ? Scrutiny::Definitions : Scrutiny::None;
    }
    // TRUNCATE, which a trigger may run too, and temporary objects write to the catalogs without changing the schema.
    const bool mayTruncate = request.statementClass == model::StatementClass::Destructive &&
                             (!impact.discards.empty() || !impact.rowsAreComplete);
    return mayTruncate || foreseen == classify::CatalogChange::Temporary ? Scrutiny::Definitions : Scrutiny::Counters;
}

bool SchemaGuard::isExempt(std::size_t statement) const
{
    const auto& terms = m_request.evidence.impact.terms;
    return terms && std::ranges::count(terms->exemptStatements, statement) > 0;
}

bool SchemaGuard::isOwnStretch(std::size_t statement) const
{
    const auto& text = m_request.statements.at(statement);
    return isExempt(statement) || namesDatabase(text) || altersRole(text);
}

std::size_t SchemaGuard::endOfStretch(std::size_t statement) const
{
    const auto& statements = m_request.statements;
    auto last = statement;
    if (isOwnStretch(statement)) {
        return last;
    }
    for (auto next = statement + 1;
         next < statements.size() && !controlsTransaction(statements[next]) && !isOwnStretch(next); ++next) {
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
    if (!m_watch) {
        return;
    }
    if (!statement || !altersRole(m_request.statements[*statement])) {
        m_stretch->roleUpdates = schema::countRoleUpdates(backend);
    }
    if (statement && (isExempt(*statement) || namesDatabase(m_request.statements[*statement]))) {
        m_stretch->changesBefore = m_watch->compare(backend, {}).changes;
    }
}

std::optional<Breach> SchemaGuard::after(postgres::Backend& backend)
{
    if (const auto& failure = m_request.evidence.impact.failure; failure && m_statement == failure->statement) {
        return Breach{fmt::format("statement {} was approved as failing, as it did on the twin, but it succeeded",
                                  failure->statement + 1)};
    }
    m_reached = m_statement ? *m_statement + 1 : m_reached;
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
    const auto stretch = *std::exchange(m_stretch, std::nullopt);
    const auto earlier = stretch.catalogWrites;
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
    if (stretch.changesBefore && stretch.last) {
        excuse(*stretch.last, *stretch.changesBefore, m_watch->compare(backend, {}).changes);
    }
    m_roleUpdates += stretch.roleUpdates ? schema::countRoleUpdates(backend) - *stretch.roleUpdates : 0;
    if (const auto& terms = m_request.evidence.impact.terms; m_roleUpdates > (terms ? terms->roleUpdates : 0)) {
        return Breach{"it altered a role or its password, which no statement that was approved explains"};
    }
    return std::nullopt;
}

void SchemaGuard::excuse(std::size_t statement, const Changes& before, const Changes& after)
{
    for (const auto& change : after) {
        // A statement must not cover for what was done to the same object ahead of it.
        const auto* earlier = findNamesake(before, change);
        const bool coversUp =
            earlier != nullptr && findUnsigned({*earlier}, m_request.evidence.impact.schemaChanges, m_excused);
        const bool isItsOwn = std::ranges::find(before, change) == before.end();
        if (isItsOwn && !coversUp && (isExempt(statement) || concernsDatabase(change))) {
            m_excused.push_back(change);
        }
    }
}

std::optional<Breach> SchemaGuard::holdTo(postgres::Backend& backend, const Changes& approved, Extent extent) const
{
    Changes expected;
    if (extent == Extent::All) {
        std::ranges::copy_if(approved, std::back_inserter(expected),
                             [this](const auto& change) { return findNamesake(m_excused, change) == nullptr; });
    }
    if (!m_watch || (!m_hasUncheckedChanges && expected.empty())) {
        return std::nullopt;
    }
    const auto findings = m_watch->compare(backend, expected);
    if (auto breach = findUnsigned(findings.changes, approved, m_excused)) {
        return breach;
    }
    if (findings.missing) {
        return Breach{fmt::format("it did not {}, as the schema change that was approved does",
                                  inWords(*findings.missing, "create", "change", "drop"))};
    }
    return findUnsignedRenewal(findings.renewed, m_request.evidence.impact);
}

std::optional<Breach> SchemaGuard::checkStage(postgres::Backend& backend) const
{
    const auto& impact = m_request.evidence.impact;
    const auto& statements = m_request.statements;
    const auto next = statements.begin() + static_cast<std::ptrdiff_t>(m_reached);
    const auto commit = std::find_if(m_reached > 0 ? std::prev(next) : next, statements.end(), commits);
    if (!impact.terms || m_isCompared || std::none_of(commit, statements.end(), isWrite)) {
        return holdTo(backend, impact.schemaChanges, Extent::Part);
    }
    const Changes none;
    const auto* approved = &none;
    for (const auto& stage : impact.terms->stages) {
        if (std::cmp_less_equal(stage.statement, commit - statements.begin())) {
            approved = &stage.changes;
        }
    }
    const bool isReached = commit < next || std::none_of(next, commit, isWrite);
    return holdTo(backend, *approved, isReached ? Extent::All : Extent::Part);
}

std::optional<Breach> SchemaGuard::checkSoFar(postgres::Backend& backend)
{
    auto breach = checkStage(backend);
    if (!breach && m_isCompared) {
        m_watch.reset();
    }
    m_hasUncheckedChanges = breach.has_value();
    return breach;
}

std::optional<Breach> SchemaGuard::checkWhole(postgres::Backend& backend)
{
    if (auto breach = holdTo(backend, m_request.evidence.impact.schemaChanges, Extent::All)) {
        return breach;
    }
    m_watch.reset();
    m_hasUncheckedChanges = false;
    m_isDue = false;
    m_isCompared = true;
    return std::nullopt;
}

} // namespace countersign::review
