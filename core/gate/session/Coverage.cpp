#include "session/Coverage.h"

#include "catalog/Snapshot.h"
#include "classify/References.h"
#include "session/Claims.h"
#include "sql/Quoting.h"

#include <algorithm>

namespace countersign::session {
namespace {

using config::StandingRule;

std::optional<model::RowAction> rowActionOf(catalog::Command command)
{
    switch (command) {
    case catalog::Command::Insert:
        return model::RowAction::Insert;
    case catalog::Command::Update:
        return model::RowAction::Update;
    case catalog::Command::Delete:
        return model::RowAction::Delete;
    default:
        return std::nullopt;
    }
}

/// Whether it is a CREATE or an ADD COLUMN with IF NOT EXISTS, which finds what it asks for in this table or above it.
bool findsItselfDone(sql::Node tree, const catalog::Relation& table)
{
    if (tree.is("CreateSchemaStmt")) {
        return tree["if_not_exists"].flag() && tree["schemaname"].text() == table.schema && !tree["authrole"] &&
               !tree["schemaElts"];
    }
    const auto name = classify::nameOfRelation(tree["relation"]);
    if (name.schema != table.schema || name.name != table.name) {
        return false;
    }
    if (tree.is("CreateStmt")) {
        return tree["if_not_exists"].flag();
    }
    for (const sql::Node command : tree["cmds"]) {
        if (command["subtype"].text() != "AT_AddColumn" || !command["missing_ok"].flag() ||
            table.column(command["def"]["colname"].text()) == nullptr) {
            return false;
        }
    }
    return tree.is("AlterTableStmt");
}

class Coverage {
public:
    Coverage(const catalog::Snapshot& snapshot, std::span<const StandingRule> rules)
        : m_snapshot(snapshot)
        , m_rules(rules)
    {
    }

    bool covers(const Step& step)
    {
        const auto& classification = *step.classification;
        if (classification.statementClass == model::StatementClass::Read) {
            return true;
        }
        if (classification.classes.contains(model::StatementClass::Opaque) || classification.runsAlone ||
            classification.hasUnknownNames || !step.statement->parsed) {
            return false;
        }
        const bool namesRows = std::ranges::any_of(classification.rowEffects, &classify::RowEffect::isNamed);
        const bool isOfCoveredKind =
            classification.hasOtherEffects ? isIdleBookkeeping(step.statement->parsed->tree()) : namesRows;
        return isOfCoveredKind &&
               std::ranges::all_of(classification.rowEffects, [this](const auto& effect) { return admits(effect); });
    }

    [[nodiscard]] std::vector<StandingRule> drawnOn() const
    {
        std::vector<StandingRule> rules;
        std::ranges::copy_if(m_rules, std::back_inserter(rules),
                             [this](const StandingRule& rule) { return m_drawnOn.contains(&rule); });
        return rules;
    }

private:
    /// A cascade or a trigger may well find no row, so one that has no rule is left to the count at execution.
    bool admits(const classify::RowEffect& effect)
    {
        const auto action = rowActionOf(effect.command);
        if (!action) {
            return false;
        }
        const auto* rule = ruleFor(m_rules, effect.relation, *action);
        if (rule != nullptr) {
            m_drawnOn.insert(rule);
        }
        return rule != nullptr || !effect.isNamed;
    }

    bool isIdleBookkeeping(sql::Node tree)
    {
        const auto rule = std::ranges::find_if(m_rules, &StandingRule::isBookkeeping);
        if (rule == m_rules.end()) {
            return false;
        }
        m_drawnOn.insert(&*rule);
        return std::ranges::any_of(rule->permissions, [&](const config::Permission& permission) {
            const auto* table = m_snapshot.findRelation({permission.schema, permission.relation}, std::nullopt);
            return table != nullptr && findsItselfDone(tree, *table);
        });
    }

    const catalog::Snapshot& m_snapshot;
    std::span<const StandingRule> m_rules;
    std::set<const StandingRule*> m_drawnOn;
};

} // namespace

std::vector<StandingRule> rulesCovering(const Batch& batch, const Plan& plan, const catalog::Snapshot& snapshot,
                                        std::span<const StandingRule> rules)
{
    if (rules.empty() || plan.objection) {
        return {};
    }
    const auto steps = std::span(batch.steps).subspan(batch.next, plan.end - batch.next);
    Coverage coverage(snapshot, rules);
    const auto isCovered = [&](const Step& step) { return !step.startsStatement || coverage.covers(step); };
    if (!std::ranges::all_of(steps, isCovered) || asksToBeHeld(steps)) {
        return {};
    }
    return coverage.drawnOn();
}

const StandingRule* ruleFor(std::span<const StandingRule> rules, std::string_view relation, model::RowAction action)
{
    const auto permits = [&](const config::Permission& permission) {
        return permission.action == action && sql::quoteQualified(permission.schema, permission.relation) == relation;
    };
    const auto found = std::ranges::find_if(
        rules, [&](const StandingRule& rule) { return std::ranges::any_of(rule.permissions, permits); });
    return found == rules.end() ? nullptr : &*found;
}

} // namespace countersign::session
