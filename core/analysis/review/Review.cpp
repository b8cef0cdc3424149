#include "review/Review.h"

#include "impact/Assessment.h"
#include "impact/History.h"
#include "impact/Queries.h"
#include "impact/cost/Cost.h"
#include "postgres/Savepoint.h"
#include "review/PublicBuckets.h"
#include "review/Verdict.h"
#include "sql/Quoting.h"
#include "sql/Scanner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::review {

namespace {

using model::StatementClass;

constexpr auto probeLockTimeout = "250ms";

/// Skips a setting that already has the value, since the role may not be allowed to set it.
void adopt(postgres::Backend& target, const std::string& name, const std::string& value)
{
    if (target.query("select pg_catalog.current_setting($1, true)", {name}).rows.at(0).at(0) != value) {
        impact::setLocally(target, name, value);
    }
}

void takeOnSession(const Subject& subject, postgres::Backend& target)
{
    const auto& request = subject.request;
    target.query("set local transaction_read_only = on");
    impact::setLocally(target, "statement_timeout", std::to_string(impact::longestProbe.count()));
    impact::setLocally(target, "lock_timeout", probeLockTimeout);
    for (const auto& [name, value] : request.settings) {
        if (!impact::isOperationalSetting(sql::lowerCase(name))) {
            adopt(target, name, value);
        }
    }
    if (target.query("select current_user").rows.at(0).at(0) != request.target.role) {
        impact::setLocally(target, "role", request.target.role);
    }

    // The server must resolve names, and read strings, as the classifier does.
    std::vector<std::string> schemas;
    std::ranges::transform(subject.context.searchPath.value_or(request.target.searchPath), std::back_inserter(schemas),
                           sql::quoteIdentifier);
    impact::setLocally(target, "search_path", fmt::to_string(fmt::join(schemas, ", ")));
    impact::setLocally(target, "standard_conforming_strings", "on");
    impact::setLocally(target, "jit", "off");
}

Rehearsed addRehearsalAndCost(model::Impact& found, const std::vector<impact::AssessedStatement>& statements,
                              const Subject& subject, postgres::Backend& target, const std::stop_token& stop)
{
    std::vector<impact::Line> lines;
    try {
        impact::Relations relations(target);
        for (const auto& statement : statements) {
            lines.push_back(impact::lineOf(statement, relations));
        }
    } catch (const postgres::QueryError& error) {
        found.notes.push_back(fmt::format("The schema diff, the locks and the cost are unknown: {}.", error.what()));
        return {};
    }
    std::optional<impact::Rehearsal> rehearsal;
    if (std::ranges::any_of(lines, &impact::Line::needsTwin)) {
        rehearsal = impact::rehearse(lines, subject.request, subject.context, subject.twin.get(), stop);
    }
    impact::addCost(found, lines, subject.request, rehearsal, target, subject.context, stop);
    return {std::move(lines), std::move(rehearsal)};
}

std::pair<model::Impact, Rehearsed> assessImpact(const Subject& subject, postgres::Backend& target,
                                                 const std::stop_token& stop)
{
    std::vector<impact::AssessedStatement> statements;
    for (std::size_t index = 0; index < subject.statements.size(); ++index) {
        const auto& statement = subject.request.statements.at(index);
        const auto& facts = subject.statements[index];
        statements.push_back({statement.sql,
                              {statement.parameters, facts.parameterTypes, facts.hasReadableValues, facts.isRedacted},
                              facts.classification});
    }
    try {
        const postgres::Savepoint scope(target);
        takeOnSession(subject, target);
        auto found = impact::assess(statements, target, subject.context, stop);
        auto rehearsed = addRehearsalAndCost(found, statements, subject, target, stop);
        return {std::move(found), std::move(rehearsed)};
    } catch (const postgres::QueryError& error) {
        return {model::Impact{.notes = {fmt::format(
                                  "No rows were counted, since the review could not take on the request's role and "
                                  "settings: {}.",
                                  error.what())}},
                Rehearsed()};
    }
}

void noteWhatIsNotCompared(model::Impact& found, const Subject& subject)
{
    const auto changesMoreThanRows = [](const StatementFacts& facts) {
        const auto statementClass = facts.classification.statementClass;
        return facts.mayChangeSchema() ||
               (statementClass > StatementClass::Write && statementClass != StatementClass::Destructive &&
                !facts.classification.onlyReadsSecret);
    };
    const bool isCompared = !subject.request.runsAlone && (found.isRehearsed || found.terms);
    if (!isCompared && std::ranges::any_of(subject.statements, changesMoreThanRows)) {
        found.notes.insert(found.notes.begin(), "The real schema change will not be compared with this review: "
                                                "whatever the request does to the schema will stand.");
    } else if (found.terms && !found.terms->exemptStatements.empty()) {
        found.notes.insert(found.notes.begin(), "The real schema change will be compared with this review, except for "
                                                "what the statements that were not rehearsed change themselves.");
    }
}

} // namespace

model::Evidence review(const Subject& subject, postgres::Backend& target, const std::stop_token& stop)
{
    auto [found, rehearsed] = assessImpact(subject, target, stop);
    noteWhatIsNotCompared(found, subject);
    auto access = judgeAccess(subject, rehearsed, stop);
    notePublicBuckets(access, subject, target);
    return {std::move(found), std::move(access)};
}

access::RulesFile rulesAt(const std::filesystem::path& file)
{
    return file.empty() ? access::RulesFile() : access::readRulesFile(file);
}

} // namespace countersign::review
