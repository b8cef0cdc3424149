#include "impact/Prober.h"

#include "classify/Circumstances.h"
#include "impact/Queries.h"
#include "impact/Syntax.h"
#include "postgres/Savepoint.h"
#include "sql/Quoting.h"
#include "sql/Rewriter.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::impact {

namespace {

// A review of thousands of statements must end too.
constexpr std::chrono::seconds countingAllowance{10};
constexpr std::chrono::seconds planningAllowance{20};
constexpr std::chrono::seconds wholeAllowance{30};

// Every probe may take a moment. What goes beyond that comes out of one allowance, or the slow probes of a single
// statement on a large table would add up.
constexpr std::chrono::milliseconds quickProbe{100};
constexpr std::chrono::milliseconds slowProbesAllowance{1200};

// The planner's cost says too little about smaller tables, whose statistics are often missing.
constexpr std::int64_t largeTableRows = 1'000'000;
// About ten times what a server gets through in a second.
constexpr double hopelessCost = 5e6;

std::string objectionTo(const classify::Classification& found)
{
    if (found.onlyReadsSecret) {
        return "finding its rows would read a secret";
    }
    if (found.statementClass != model::StatementClass::Read) {
        return "finding its rows would be more than a read" +
               (found.reasons.empty() ? "" : ": " + found.reasons.front());
    }
    if (found.hasUnknownNames) {
        return "it names something that does not exist yet";
    }
    if (found.hasSideEffects || !found.settings.empty()) {
        return "finding its rows would call a function that has side effects";
    }
    return {};
}

std::string doubtFrom(const classify::Classification& found, sql::Node tree)
{
    if (found.isVolatile) {
        return "it calls a volatile function, so it may find other rows when it runs";
    }
    if (found.dependsOnSession || branchesOnClock(tree)) {
        return "it depends on the session or the clock, so it may find other rows when it runs";
    }
    return {};
}

/// A number in the top line of a plan, which ends as in `(cost=0.00..35.50 rows=2550 width=4)`.
std::optional<double> plannedNumber(const Answer& plan, std::string_view label)
{
    const auto& top = *plan.rows.at(0).at(0);
    const auto position = top.rfind(label);
    return position == std::string::npos ? std::nullopt : std::optional(std::stod(top.substr(position + label.size())));
}

Figure plannedRows(const Answer& plan, const std::string& reason)
{
    constexpr double mostRows = 1e15;
    const auto rows = plan ? plannedNumber(plan, " rows=") : std::nullopt;
    return rows ? Figure::estimated(static_cast<std::int64_t>(std::min(*rows, mostRows)),
                                    reason + "; this is the planner's estimate")
                : Figure::unknown(reason);
}

} // namespace

Prober::Prober(postgres::Backend& backend, Relations& relations, classify::Context context, std::stop_token stop)
    : m_backend(backend)
    , m_relations(relations)
    , m_classifier(std::move(context))
    , m_stop(std::move(stop))
{
}

bool Prober::isPast(std::chrono::seconds allowance) const
{
    return m_stop.stop_requested() || std::chrono::steady_clock::now() - m_start > allowance;
}

bool Prober::hasGivenUp() const
{
    return isPast(wholeAllowance);
}

Prober::Probe Prober::prepare(const std::string& query, const Bindings& bindings)
{
    if (bindings.isRedacted) {
        return {.objection = "a password in it is hidden from the review"};
    }
    // The server refuses values that a query does not use, so those that it does use are numbered afresh.
    Probe probe;
    std::map<std::size_t, std::size_t> numbers;
    probe.text = sql::replaceParameters(query, [&](std::size_t number) -> std::string {
        if (number == 0 || number > bindings.values.size() || !bindings.areReadable) {
            probe.objection = "a bound value cannot be read";
            return "null";
        }
        const auto [entry, isNew] = numbers.emplace(number, numbers.size() + 1);
        if (isNew) {
            probe.values.push_back(bindings.values[number - 1]);
        }
        const auto type = number <= bindings.types.size() ? bindings.types[number - 1] : 0;
        return type == 0 ? fmt::format("(${})", entry->second)
                         : fmt::format("(${}::{})", entry->second, m_relations.typeName(type));
    });
    if (!probe.objection.empty()) {
        return probe;
    }

    const auto script = sql::parseOne(probe.text);
    if (!script) {
        probe.objection = "no query could be derived from it";
        return probe;
    }
    const std::vector<std::optional<std::string_view>> texts(probe.values.begin(), probe.values.end());
    const auto found = m_classifier.inspect(script->statements().front(), {}, texts);
    probe.objection = objectionTo(found);
    probe.doubt = doubtFrom(found, script->statements().front().tree());
    probe.readsClock = found.readsClock || std::ranges::any_of(probe.values, [](const postgres::Value& value) {
                           return value && classify::namesMoment(*value);
                       });
    return probe;
}

Answer Prober::send(const Probe& probe, std::chrono::seconds allowance, std::chrono::milliseconds timeout)
{
    if (!probe.objection.empty()) {
        return {Answer::Kind::Refused, probe.objection};
    }
    if (isPast(allowance)) {
        return {Answer::Kind::TooSlow, "the review ran out of time"};
    }
    try {
        const postgres::Savepoint scope(m_backend);
        if (timeout < longestProbe) {
            setLocally(m_backend, "statement_timeout", std::to_string(timeout.count()));
        }
        return {.rows = m_backend.query(probe.text, probe.values).rows};
    } catch (const postgres::QueryError& error) {
        if (isTimeout(error)) {
            return {Answer::Kind::TooSlow, "counting took too long, or waited for a lock"};
        }
        return {Answer::Kind::Failed, fmt::format("the query for its rows failed: {}", error.what())};
    }
}

Answer Prober::sendWithinBudget(const Probe& probe)
{
    using std::chrono::milliseconds;
    const auto timeout = std::clamp(quickProbe + slowProbesAllowance - m_spentOnSlowProbes, quickProbe, longestProbe);
    const auto start = std::chrono::steady_clock::now();
    auto answer = send(probe, countingAllowance, timeout);
    const auto taken = std::chrono::duration_cast<milliseconds>(std::chrono::steady_clock::now() - start);
    m_spentOnSlowProbes += std::max(taken - quickProbe, milliseconds::zero());
    return answer;
}

Answer Prober::plan(const std::string& query, const Bindings& bindings)
{
    return send(prepare("explain " + query, bindings), planningAllowance, longestProbe);
}

Answer Prober::ask(const std::string& query, const Bindings& bindings)
{
    return sendWithinBudget(prepare(query, bindings));
}

Figure Prober::count(const std::string& query, const Bindings& bindings)
{
    if (m_relations.mostRows() > largeTableRows) {
        if (const auto planned = plan(query, bindings); planned && plannedNumber(planned, "..") > hopelessCost) {
            return plannedRows(planned, "counting would take too long");
        }
    }
    const auto probe = prepare(fmt::format("select pg_catalog.count(*) from ({}) countersign_rows", query), bindings);
    const auto answer = sendWithinBudget(probe);
    if (answer) {
        auto figure = Figure::counted(*toCount(answer.rows.at(0).at(0)));
        figure.doubt(probe.doubt);
        return figure;
    }
    return answer.kind == Answer::Kind::TooSlow ? plannedRows(plan(query, bindings), answer.reason)
                                                : Figure::unknown(answer.reason);
}

Figure Prober::countAll(const Relation& relation, const std::string& fromItem)
{
    if (!relation.isPopulated) {
        return Figure::counted(0);
    }
    if (relation.hasForeignRows) {
        return Figure::unknown("its rows are on another server");
    }
    if (relation.hidesRows) {
        return Figure::estimated(relation.estimatedRows, "row security hides rows from this role");
    }
    const auto answer = ask("select pg_catalog.count(*) from " + fromItem);
    return answer ? Figure::counted(*toCount(answer.rows.at(0).at(0)))
                  : Figure::estimated(relation.estimatedRows, answer.reason);
}

bool Prober::isRepeatable(const std::string& query, const Bindings& bindings)
{
    const auto probe = prepare(query, bindings);
    return probe.objection.empty() && probe.doubt.empty() && !probe.readsClock;
}

bool Prober::isSecret(const Relation& relation, const Column& column)
{
    const auto script =
        sql::parseOne(fmt::format("select {} from {}", sql::quoteIdentifier(column.name), relation.name));
    return !script || m_classifier.inspect(script->statements().front()).readsSecret;
}

bool Prober::changesNothing(const std::string& query)
{
    const auto [entry, isNew] = m_changesNothing.emplace(query, false);
    if (const auto script = isNew ? sql::parseOne(query) : std::nullopt) {
        const auto found = m_classifier.inspect(script->statements().front());
        entry->second = found.onlyReads() && !found.hasUnknownNames;
    }
    return entry->second;
}

} // namespace countersign::impact
