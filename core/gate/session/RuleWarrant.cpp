#include "session/RuleWarrant.h"

#include "impact/Figure.h"
#include "model/Names.h"
#include "schema/Watch.h"
#include "session/Coverage.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <limits>

namespace countersign::session {

struct RuleWarrant::Tally {
    /// Those that the ledger has for these units, the latest first.
    std::vector<config::StandingRule> rules;
    /// By the name of the rule.
    std::map<std::string, std::int64_t> rows;
    std::size_t issued = 0;
    /// The numbers of the warrants that have not finished.
    std::set<std::size_t> open;
    /// The least of those, for workers: a session that is destroyed finishes its warrants while one is measuring.
    std::atomic<std::size_t> oldest = 0;
};

namespace {

std::int64_t countAmong(const std::vector<model::RowChange>& rows, const model::RowChange& like)
{
    const auto found = std::ranges::find_if(rows, [&](const model::RowChange& change) {
        return change.relation == like.relation && change.action == like.action;
    });
    return found == rows.end() ? 0 : found->count.value_or(0);
}

review::Breach unreadCatalogCounters(const postgres::QueryError& error)
{
    return {fmt::format("the server could not tell whether it changes the schema: {}", error.what())};
}

} // namespace

RuleWarrant::RuleWarrant(const std::vector<config::StandingRule>& rules, std::vector<model::Statement> statements,
                         std::shared_ptr<Tally>& tally)
    : m_ruleNames(namesOf(rules))
    , m_statements(std::move(statements))
    // Under any cap, the guard also refuses what it cannot count.
    , m_guard(m_permitted, std::numeric_limits<std::int64_t>::max())
{
    if (!tally || tally->open.empty()) {
        tally = std::make_shared<Tally>();
    }
    m_tally = tally;
    m_number = tally->issued++;
    tally->open.insert(m_number);
    std::erase_if(tally->rules, [this](const auto& rule) { return std::ranges::count(m_ruleNames, rule.name) > 0; });
    tally->rules.insert(tally->rules.begin(), rules.begin(), rules.end());
    for (const auto& rule : tally->rules) {
        for (const auto& [schema, relation, action] : rule.permissions) {
            m_permitted.evidence.impact.rows.push_back(
                {.relation = sql::quoteQualified(schema, relation), .action = action});
        }
    }
}

std::string RuleWarrant::name() const
{
    return fmt::format("work under the standing rule{} {}", m_ruleNames.size() > 1 ? "s" : "",
                       fmt::join(m_ruleNames, ", "));
}

wire::Diagnostic RuleWarrant::errorFor(const review::Breach& breach, bool hasCommittedPart)
{
    m_error = Warrant::errorFor(breach, hasCommittedPart);
    return m_error->set(wire::Diagnostic::Field::Hint,
                        "Do not retry it or split it up. To ask the operator for approval instead, send it again with "
                        "the comment /* countersign:hold */ in its text.");
}

std::optional<review::Breach> RuleWarrant::before(postgres::Backend& backend, std::optional<std::size_t> statement)
{
    // Every open warrant is asked to measure work that was put off, whose rows must count only once.
    m_isMeasuring = statement || m_number == m_tally->oldest;
    if (!m_isMeasuring) {
        return std::nullopt;
    }
    try {
        m_catalogWrites = schema::countCatalogWrites(backend);
    } catch (const postgres::QueryError& error) {
        return unreadCatalogCounters(error);
    }
    return m_guard.before(backend, std::nullopt);
}

std::optional<review::Breach> RuleWarrant::after(postgres::Backend& backend)
{
    if (!m_isMeasuring) {
        return std::nullopt;
    }
    const auto earlier = m_guard.rows();
    if (auto breach = m_guard.after(backend)) {
        return breach;
    }
    try {
        if (schema::countCatalogWrites(backend) != m_catalogWrites) {
            return review::Breach{"it changed the schema, which no standing rule covers"};
        }
    } catch (const postgres::QueryError& error) {
        return unreadCatalogCounters(error);
    }
    return charge(earlier);
}

std::optional<review::Breach> RuleWarrant::charge(const std::vector<model::RowChange>& earlier)
{
    // Rows that are rolled back for a breach use up nothing.
    auto used = m_tally->rows;
    for (const auto& change : m_guard.rows()) {
        const auto added = change.count.value_or(0) - countAmong(earlier, change);
        if (added == 0) {
            continue;
        }
        const auto* rule = ruleFor(m_tally->rules, change.relation, change.action);
        if (rule == nullptr) {
            return review::Breach{fmt::format("it would {} {} of {}, which no standing rule covers",
                                              model::nameOf(change.action), impact::rowsInWords(added),
                                              change.relation)};
        }
        used[rule->name] += added;
    }
    for (const auto& rule : m_tally->rules) {
        if (used[rule.name] > rule.maxRows) {
            return review::Breach{fmt::format("it would make {} under {}, which allows at most {} at a time",
                                              impact::rowsInWords(used[rule.name]), rule.name,
                                              impact::rowsInWords(rule.maxRows))};
        }
    }
    m_tally->rows = std::move(used);
    return std::nullopt;
}

void RuleWarrant::finish(Host& host, model::Outcome /*outcome*/, os::Job recorded)
{
    m_tally->open.erase(m_number);
    if (!m_tally->open.empty()) {
        m_tally->oldest = *m_tally->open.begin();
    }
    if (m_error) {
        host.recordRefusal(std::move(m_statements), *m_error);
    }
    if (recorded) {
        recorded();
    }
}

std::vector<std::string> namesOf(const std::vector<config::StandingRule>& rules)
{
    std::vector<std::string> names;
    std::ranges::transform(rules, std::back_inserter(names), &config::StandingRule::name);
    return names;
}

} // namespace countersign::session
