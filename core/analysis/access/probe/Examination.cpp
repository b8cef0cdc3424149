#include "access/probe/Examination.h"

#include "sql/Quoting.h"
#include "sql/Rewriter.h"
#include "sql/Scanner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::access {
namespace {

/// Conditions are evaluated as the owner, so that every row is visible.
std::string asSeenByRole(std::string_view condition, const std::string& role)
{
    sql::Rewriter rewriter(condition);
    for (const auto& token : sql::scan(condition)) {
        if (token.is("current_user") || token.is("current_role")) {
            rewriter.replace(token.offset, token.end(), sql::quoteLiteral(role) + "::pg_catalog.name");
        }
    }
    return rewriter.finish();
}

} // namespace

Examination::Examination(Specimen specimen, const TableRule* rule, const Outline& outline)
    : m_specimen(std::move(specimen))
    , m_rule(rule)
{
    for (const auto& clause : outline.clauses) {
        m_specimen.rewritesWrites |= clause.kind == Clause::Kind::Trigger || clause.kind == Clause::Kind::Rule;
        for (auto& condition : conditionsOf(clause.kind == Clause::Kind::Policy ? clause.text : "")) {
            m_conditions.insert(std::move(condition));
        }
        if (clause.isPermissive) {
            m_permissivePolicies.push_back(clause);
        }
    }
    m_survey.isPrivileged = !m_specimen.privileges.empty();
}

const Grant* Examination::grantOf(const Persona& persona, model::Operation operation) const
{
    return m_rule == nullptr ? nullptr : m_rule->grantFor(persona, operation);
}

bool Examination::concerns(const Persona& persona, model::Operation operation) const
{
    return m_specimen.privileges.contains({persona.role, operation}) || grantOf(persona, operation) != nullptr;
}

bool Examination::concerns(const Persona& persona) const
{
    return std::ranges::any_of(rowOperations, [&](model::Operation operation) { return concerns(persona, operation); });
}

std::vector<Record> Examination::visibleRows(Session& session)
{
    std::vector<Record> rows;
    const auto result = session.ask(fmt::format("SELECT pg_catalog.concat(ROW({})) FROM {}",
                                                m_specimen.columnList(m_specimen.allPlaces()), m_specimen.name.sql()));
    for (const auto& row : result.rows) {
        rows.push_back(parseRecord(*row[0]));
    }
    // The order decides which rows get the most attention, so a new column must not alter it.
    std::ranges::sort(rows);
    std::ranges::stable_sort(rows, {}, [&](const Record& row) { return project(row, m_specimen.key); });
    return rows;
}

void Examination::admit(Session& session, const Actor& actor)
{
    if (!concerns(*actor.persona)) {
        return;
    }
    std::vector<Record> rows;
    try {
        rows = visibleRows(session);
    } catch (const postgres::QueryError& error) {
        // A view may need a setting that this persona lacks. What the persona gets from it is still tried.
        if (!m_specimen.isView()) {
            addObstacle(fmt::format("{} could not be tested: {}.", m_specimen.name.text(), error.what()));
            return;
        }
    }
    m_hasRows = m_hasRows || !rows.empty();
    constexpr std::array probes{probeReads, probeInserts, probeUpdates, probeDeletes};
    for (const auto operation : rowOperations) {
        auto& tally = m_survey.tallies[{actor.persona->name, operation}];
        try {
            if (concerns(*actor.persona, operation)) {
                Probe probe({session, actor, m_specimen, m_rule, rows}, operation, tally);
                probes.at(static_cast<std::size_t>(operation))(probe);
            }
        } catch (const RuleError& error) {
            tally.isUntested = true;
            addObstacle(error.what());
        }
    }
    evaluateConditions(session);
    evaluateBranches(session, *actor.persona);
}

bool Examination::isSubjectTo(const Persona& persona, const Clause& policy) const
{
    return policy.roles.contains(persona.role) && std::ranges::any_of(rowOperations, [&](model::Operation operation) {
               return policy.operation.value_or(operation) == operation &&
                      m_specimen.privileges.contains({persona.role, operation});
           });
}

std::set<bool> Examination::outcomesOf(Session& session, const std::string& condition) const
{
    try {
        std::set<bool> outcomes;
        const auto query = fmt::format("SELECT DISTINCT ({}) IS TRUE FROM {}", condition, m_specimen.name.sql());
        for (const auto& row : session.ask(query).rows) {
            outcomes.insert(row[0] == "t");
        }
        return outcomes;
    } catch (const postgres::QueryError&) {
        // It may need a setting that only another persona has.
        return {};
    }
}

void Examination::evaluateConditions(Session& session)
{
    for (const auto& condition : m_conditions) {
        if (auto& results = m_survey.conditions[condition]; results.size() < 2) {
            results.merge(outcomesOf(session, condition));
        }
    }
}

void Examination::evaluateBranches(Session& session, const Persona& persona)
{
    for (const auto& policy : m_permissivePolicies) {
        for (const auto& branch : branchesOf(isSubjectTo(persona, policy) ? policy.text : "")) {
            auto& trial = m_survey.branches[{policy.name, branch}];
            trial.personas.insert(persona.name);
            const auto whole = fmt::format("({})", fmt::join(branch, ") AND ("));
            trial.isMet = trial.isMet || outcomesOf(session, asSeenByRole(whole, persona.role)).contains(true);
        }
    }
}

RelationSurvey Examination::conclude(const std::vector<Persona>& personas)
{
    for (const auto& persona : personas) {
        for (const auto operation : rowOperations) {
            const bool wasTried = m_survey.tallies.contains({persona.name, operation});
            auto& tally = m_survey.tallies[{persona.name, operation}];
            const auto privilege = m_specimen.privileges.find({persona.role, operation});
            const bool isOpen = privilege != m_specimen.privileges.end() && privilege->second.isOpen;
            const auto* const grant = grantOf(persona, operation);
            tally.isOpen = isOpen && !m_specimen.isView();
            const bool hadNothing = !wasTried || (!m_hasRows && tally.reached.empty());
            tally.isUntested = (isOpen || grant != nullptr) && (tally.isUntested || hadNothing);
            if (grant != nullptr && !tally.isUntested && !tally.isGrantTried && tally.lockouts.empty()) {
                addObstacle(fmt::format(
                    "{} the rule on line {}, so it is not known whether {} can {} what it grants of {}{}.",
                    tally.constraintError.empty() ? "No generated row met" : "A constraint stopped every write under",
                    grant->line, persona.name, verbOf(operation), m_specimen.name.text(),
                    tally.constraintError.empty() ? "" : ": " + tally.constraintError));
            }
            if (tally.isUntested && wasTried && m_survey.obstacles.empty()) {
                addObstacle(fmt::format("{} could not be tested: no generated row fits it.", m_specimen.name.text()));
            }
        }
    }
    return std::move(m_survey);
}

} // namespace countersign::access
