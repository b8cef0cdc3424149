#include "access/probe/Probe.h"

#include "access/scope/Baseline.h"
#include "model/Names.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace countersign::access {
namespace {

constexpr std::string_view insufficientPrivilege = "42501";
constexpr std::string_view foreignKeyViolation = "23503";
constexpr std::string_view uniqueViolation = "23505";

/// The judged row stands under its table's bare name, so `schema.table.column` must lose the schema.
std::string withBareSelf(std::string condition, const Name& relation)
{
    const auto qualified = relation.sql() + ".";
    for (auto place = condition.find(qualified); place != std::string::npos; place = condition.find(qualified, place)) {
        condition.erase(place, sql::quoteIdentifier(relation.schema).size() + 1);
    }
    return condition;
}

} // namespace

Probe::Probe(const Encounter& encounter, model::Operation operation, Tally& tally)
    : Encounter(encounter)
    , m_operation(operation)
    , m_tally(tally)
    , m_grant(grantOf(operation))
{
    if (const auto found = specimen.privileges.find({actor.persona->role, operation});
        found != specimen.privileges.end()) {
        m_privilege = &found->second;
        const auto usable = specimen.placesWhere(
            [&](const SpecimenColumn& column) { return operation == model::Operation::Select || column.isWritable; });
        m_tally.lacksColumns = !std::ranges::includes(m_privilege->columns, usable);
    }
    if (!listsColumns()) {
        m_grantedColumns = isGranted() ? specimen.allPlaces() : Places();
        return;
    }
    for (const auto& name : *m_grant->columns) {
        const auto column = std::ranges::find(specimen.columns, name, &SpecimenColumn::name);
        if (column == specimen.columns.end()) {
            throw RuleError(fmt::format("The rule on line {} names the column {}, which {} does not have.",
                                        m_grant->line, name, specimen.name.text()));
        }
        m_grantedColumns.push_back(static_cast<std::size_t>(column - specimen.columns.begin()));
    }
    std::ranges::sort(m_grantedColumns);
}

const Grant* Probe::grantOf(model::Operation operation) const
{
    return rule == nullptr ? nullptr : rule->grantFor(*actor.persona, operation);
}

Places Probe::privilegedColumns() const
{
    return isPrivileged() ? m_privilege->columns : Places();
}

bool Probe::grantsColumn(std::size_t place) const
{
    return std::ranges::binary_search(m_grantedColumns, place);
}

Places Probe::readableColumns() const
{
    const auto found = specimen.privileges.find({actor.persona->role, model::Operation::Select});
    return found == specimen.privileges.end() ? Places() : found->second.columns;
}

std::set<Record> Probe::allowed(const std::vector<Record>& candidates)
{
    return isGranted() ? meeting(*m_grant, m_grant->rows, candidates) : std::set<Record>();
}

std::set<Record> Probe::allowedAfterwards(const std::vector<Record>& candidates)
{
    return isGranted() ? meeting(*m_grant, m_grant->becomes.value_or(m_grant->rows), candidates) : std::set<Record>();
}

std::set<Record> Probe::findable(const std::vector<Record>& candidates)
{
    const auto* const reading = grantOf(model::Operation::Select);
    return reading != nullptr ? meeting(*reading, reading->rows, candidates) : std::set<Record>();
}

std::set<Record> Probe::meeting(const Grant& grant, const std::string& condition, const std::vector<Record>& candidates)
{
    if (condition == "true" || candidates.empty()) {
        return {candidates.begin(), candidates.end()};
    }
    auto texts = nlohmann::json::array();
    std::ranges::transform(candidates, std::back_inserter(texts), recordText);
    const auto failure = [&](const std::exception& error) {
        return RuleError(fmt::format("The rule on line {}, for {}, cannot be evaluated: {}.", grant.line,
                                     specimen.name.text(), error.what()));
    };
    try {
        const auto query = fmt::format(
            "SELECT countersign_place FROM pg_catalog.json_array_elements_text($1) WITH ORDINALITY "
            "AS countersign_rows(countersign_row, countersign_place) WHERE EXISTS (SELECT FROM pg_catalog.unnest("
            "ARRAY[countersign_row::{}]) AS {} WHERE ({}\n) OFFSET 0)",
            specimen.name.sql(), sql::quoteIdentifier(specimen.name.name),
            conditionFor(withBareSelf(condition, specimen.name), *actor.persona, actor.person));
        std::set<Record> met;
        for (const auto& row : session.ask(query, {texts.dump()}).rows) {
            met.insert(candidates.at(std::stoul(*row[0]) - 1));
        }
        return met;
    } catch (const postgres::QueryError& error) {
        throw failure(error);
    } catch (const std::out_of_range& error) {
        throw failure(error);
    }
}

std::vector<Effect> Probe::write(const std::vector<Attempt>& attempts)
{
    return session.write(attempts, specimen.snapshot(specimen.allPlaces()), !specimen.rewritesWrites);
}

Attempt Probe::keyed(const std::string& statement, const Record& row) const
{
    const auto readable = readableColumns();
    return {statement + " WHERE " + specimen.finding(row, readable.empty() ? specimen.allPlaces() : readable), {}};
}

Attempt Probe::blind(const std::string& statement, const Record& row) const
{
    if (specimen.form != GraphNode::Form::Table) {
        return keyed(statement, row);
    }
    // A cursor whose plan leaves a partition out cannot aim a write on the parent.
    const auto all = specimen.allPlaces();
    return {statement + " WHERE CURRENT OF aimed",
            fmt::format("SELECT FROM {} WHERE {} FOR UPDATE", specimen.name.sql(),
                        specimen.hasChildren ? specimen.matching(row, all) : specimen.finding(row, all))};
}

bool Probe::isBrokenByTrigger(const Effect& effect, const Record& stated) const
{
    // A view's trigger passes the stated values on, and generated rows may collide with what any trigger writes.
    if (specimen.isView() || effect.sqlState == uniqueViolation) {
        return false;
    }
    const auto emptied = specimen.placesWhere([&](const auto& column) { return column.name == effect.nullColumn; });
    return effect.isInTrigger || (specimen.rewritesWrites && !emptied.empty() && stated[emptied.front()]);
}

void Probe::noteGrantedWrite(const Effect& effect)
{
    const bool isDone = effect.kind == Effect::Kind::Done;
    // Every generated row may have children. That is noticed only once the row has been deleted.
    const bool isReferenced =
        m_operation == model::Operation::Delete && effect.sqlState == foreignKeyViolation && !effect.isInTrigger;
    const bool isStopped = effect.kind == Effect::Kind::Constrained || effect.kind == Effect::Kind::Invalid;
    m_tally.isGrantDone |= isDone;
    m_tally.isGrantTried |= !isStopped || isReferenced;
    if (isStopped && m_tally.constraintError.empty()) {
        m_tally.constraintError = effect.error;
    }
}

std::string Probe::instanceOf(const Record& row) const
{
    return fmt::format("{}\x1d{}\x1d{}", actor.me.value_or(""), actor.isPooled, specimen.labelOf(row));
}

void Probe::reach(const Record& row, const Places& columns)
{
    const auto instance = instanceOf(row);
    m_tally.missed.erase(instance);
    for (const auto place : columns) {
        m_tally.columns.insert(specimen.columns[place].name);
    }
    if (!m_tally.reached.insert(instance).second) {
        return;
    }
    std::set<std::string> owners;
    for (std::size_t place = 0; place < specimen.columns.size(); ++place) {
        const auto& name = specimen.columns[place].name;
        if (actor.me && row[place] == actor.me && (!m_tally.ownerColumns || m_tally.ownerColumns->contains(name))) {
            owners.insert(name);
        }
    }
    m_tally.ownerColumns = std::move(owners);
}

void Probe::miss(const Record& row)
{
    if (auto instance = instanceOf(row); !actor.isPooled && !m_tally.reached.contains(instance)) {
        m_tally.missed.insert(std::move(instance));
    }
}

void Probe::leak(const Showing& showing)
{
    if (rule != nullptr) {
        record(m_tally.leaks, showing,
               fmt::format("{} can {}, which the rules forbid.", actor.persona->name, showing.deed));
    }
}

void Probe::lockout(const Showing& showing)
{
    if (actor.isPooled) {
        return;
    }
    const auto& effect = showing.effect;
    if (!effect.error.empty() && m_tally.error.empty()) {
        m_tally.error = effect.sqlState == insufficientPrivilege ? "denied" : "error " + effect.sqlState;
    }
    record(m_tally.lockouts, showing,
           fmt::format("{} cannot {}, which the rules grant{}.", actor.persona->name, showing.deed,
                       effect.error.empty() ? "" : ": " + effect.error));
}

void Probe::record(Faults& faults, const Showing& showing, const std::string& message)
{
    std::vector<std::string> remarks;
    if (showing.row != nullptr) {
        remarks.push_back("Row (generated): " + specimen.describe(*showing.row));
    }
    remarks.push_back(ruleRemark());
    const bool isConstrained = showing.effect.kind == Effect::Kind::Constrained;
    if (!showing.effect.error.empty()) {
        remarks.push_back((isConstrained && &faults == &m_tally.leaks ? "Only a constraint stops it: " : "It fails: ") +
                          showing.effect.error);
    }
    const Fault fault{message, witnessOf(actor, remarks, showing.attempt),
                      (isConstrained ? 2 : 0) + (actor.isPooled ? 1 : 0), faults.size()};
    const auto instance = showing.row != nullptr ? instanceOf(*showing.row) : std::string();
    const auto keep = [&](const std::string& key) {
        if (const auto [kept, isNew] = faults.try_emplace(key, fault); !isNew && fault.rank < kept->second.rank) {
            kept->second = fault;
        }
    };
    keep(instance + showing.aspect);
    // So that a fault on a column that the change adds is known as the same fault of that row.
    if (showing.row != nullptr) {
        keep(instance);
    }
}

std::string Probe::ruleRemark() const
{
    const auto grant = fmt::format("{}.{}", actor.persona->name, model::nameOf(m_operation));
    if (isBaseline(*rule)) {
        return fmt::format("Rule (the platform's baseline): {} is closed", specimen.name.text());
    }
    if (!isGranted()) {
        return fmt::format("Rule (line {}): {} has no {}", rule->line, specimen.name.text(), grant);
    }
    return fmt::format("Rule (line {}): {} = {}{}{}", m_grant->line, grant, m_grant->rows,
                       m_grant->becomes ? ", becoming " + *m_grant->becomes : "",
                       listsColumns() ? ", for the columns " + specimen.columnList(m_grantedColumns) : "");
}

std::string Probe::deedOnRow() const
{
    return fmt::format("{} a row {} {}", verbOf(m_operation), m_operation == model::Operation::Insert ? "into" : "of",
                       specimen.name.text());
}

std::string Probe::deedOnColumn(std::size_t place) const
{
    return fmt::format("{} the column {} of {}", verbOf(m_operation), specimen.columns[place].name,
                       specimen.name.text());
}

} // namespace countersign::access
