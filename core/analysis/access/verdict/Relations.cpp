#include "access/probe/Session.h"
#include "access/scope/Baseline.h"
#include "access/verdict/Case.h"
#include "model/Names.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::access {
namespace {

using CellKey = Tallies::key_type;

const RelationSurvey* surveyOf(const CaseSide& side, const Name& name)
{
    const auto found = side.survey.relations.find(name);
    return found == side.survey.relations.end() ? nullptr : &found->second;
}

const Tally* tallyOf(const RelationSurvey* relation, const CellKey& key)
{
    return relation == nullptr ? nullptr : &relation->tallies.at(key);
}

model::Ability abilityOf(const Tally* tally)
{
    return tally == nullptr ? model::Ability{model::Reach::Absent, ""} : tally->ability();
}

/// The one with the plainest witness among those that `known` does not have, or null.
const Fault* plainestFault(const Faults& faults, const Faults& known = {})
{
    const Fault* plainest = nullptr;
    for (const auto& [instance, fault] : faults) {
        if (!known.contains(instance) && (plainest == nullptr || std::pair(fault.rank, fault.number) <
                                                                     std::pair(plainest->rank, plainest->number))) {
            plainest = &fault;
        }
    }
    return plainest;
}

bool reachesOtherRows(model::Operation operation, const Tally& before, const Tally& after)
{
    if (operation != model::Operation::Insert) {
        return before.reached != after.reached;
    }
    // Each side varies new rows in the columns that its own code names, so only those that both tried compare.
    const auto gains = [](const Tally& one, const Tally& other) {
        return std::ranges::any_of(one.reached, [&](const auto& row) { return other.missed.contains(row); });
    };
    return gains(before, after) || gains(after, before) || before.leaks.empty() != after.leaks.empty();
}

class RelationJudge {
public:
    RelationJudge(const Case& facts, const Name& name, Opinion& opinion)
        : m_facts(facts)
        , m_name(name)
        , m_opinion(opinion)
        , m_before(surveyOf(facts.before, name))
        , m_after(surveyOf(facts.after, name))
        , m_grounds(groundsOf(name, facts.after.schema.graph, facts.rules()))
        , m_hasSameRows(facts.hasSameRows(m_grounds))
    {
    }

    void judge()
    {
        const bool isRuled = m_facts.rules().tables.contains(m_name);
        const bool isStated = isRuled && !isBaseline(m_facts.rules().tables.at(m_name));
        const auto isPrivileged = [](const RelationSurvey* side) { return side != nullptr && side->isPrivileged; };
        if (!isStated && !isPrivileged(m_before) && !isPrivileged(m_after) &&
            !m_facts.scope().changed.contains({.name = m_name})) {
            return;
        }
        for (const auto& persona : m_facts.rules().personas) {
            for (const auto operation : rowOperations) {
                judgeCell({persona.name, operation});
            }
        }
        if (m_after == nullptr) {
            return;
        }
        if (!isRuled && isWithinReach(*m_after)) {
            noteLackOfRule();
        }
        if (isStated || isWithinReach(*m_after)) {
            for (const auto& obstacle : m_after->obstacles) {
                m_opinion.addGap(obstacle, m_name);
            }
        }
    }

private:
    void judgeCell(const CellKey& key)
    {
        const auto* const before = tallyOf(m_before, key);
        const auto* const after = tallyOf(m_after, key);
        model::MatrixCell cell{key.first, m_name.text(), key.second, abilityOf(before), abilityOf(after)};
        cell.hasChanged = cell.before != cell.after || (before != nullptr && after != nullptr && m_hasSameRows &&
                                                        reachesOtherRows(key.second, *before, *after));
        m_hasChanged = m_hasChanged || cell.hasChanged;
        if (after != nullptr) {
            judgeFaults(key, model::FindingKind::Leak, &Tally::leaks);
            judgeFaults(key, model::FindingKind::Lockout, &Tally::lockouts);
            if (before != nullptr && before->isGrantDone) {
                doubtStoppedWrites(key, *after);
            }
            cell.isFaulty = !after->leaks.empty() || !after->lockouts.empty();
        } else {
            cell.isFaulty = judgeLoss(key);
        }
        m_opinion.access.matrix.push_back(std::move(cell));
    }

    void doubtStoppedWrites(const CellKey& key, const Tally& after)
    {
        if (after.isGrantTried && !after.isGrantDone && after.lockouts.empty() && !after.constraintError.empty()) {
            m_opinion.addGap(fmt::format("{} could {} rows of {} before, and now a constraint stops every attempt: {}.",
                                         key.first, verbOf(key.second), m_name.text(), after.constraintError),
                             m_name);
        }
    }

    void judgeFaults(const CellKey& key, model::FindingKind kind, Faults Tally::*member)
    {
        const auto& faults = tallyOf(m_after, key)->*member;
        const auto* const before = m_facts.isStanding ? nullptr : tallyOf(m_before, key);
        const auto report = [&](const Fault* fault, bool isPrior) {
            if (fault != nullptr) {
                m_opinion.add({kind, fault->message, m_name.text(), key.first, key.second, fault->witness, {}},
                              isPrior);
            }
        };
        if (before == nullptr || (before->*member).empty()) {
            report(plainestFault(faults), false);
            return;
        }
        if (faults.empty()) {
            return;
        }
        report(plainestFault(before->*member), true);
        const auto* const wider = plainestFault(faults, before->*member);
        if (m_hasSameRows) {
            report(wider, false);
        } else if (wider != nullptr && hasOtherSafeguards()) {
            m_opinion.addGap(fmt::format("It is not known whether the change widens a fault that {} had before: {}",
                                         m_name.text(), wider->message),
                             m_name);
        }
    }

    /// Whether policies, code or privileges differ, and not only the rows that the tables admit.
    [[nodiscard]] bool hasOtherSafeguards() const
    {
        const auto isSame = [&](const auto& entry) {
            const auto& before = m_before->tallies.at(entry.first);
            return before.ability() == entry.second.ability() && before.isOpen == entry.second.isOpen;
        };
        return hasOtherCode() || !std::ranges::all_of(m_after->tallies, isSame);
    }

    [[nodiscard]] bool hasOtherCode() const
    {
        return m_facts.before.schema.passagesOf(m_grounds) != m_facts.after.schema.passagesOf(m_grounds);
    }

    /// For a relation that the change drops or renames.
    bool judgeLoss(const CellKey& key)
    {
        const auto rule = m_facts.rules().tables.find(m_name);
        if (rule == m_facts.rules().tables.end() || !rule->second.grants.contains(key)) {
            return false;
        }
        const auto& persona = *std::ranges::find(m_facts.rules().personas, key.first, &Persona::name);
        const Actor actor{.persona = &persona};
        const auto remark = fmt::format("Rule (line {}): grants {}.{}", rule->second.grants.at(key).line, key.first,
                                        model::nameOf(key.second));
        m_opinion.add({model::FindingKind::Lockout,
                       fmt::format("{} cannot {} rows of {}, which the rules grant: the change drops or renames it.",
                                   key.first, verbOf(key.second), m_name.text()),
                       m_name.text(),
                       key.first,
                       key.second,
                       witnessOf(actor, {"Row: any", remark}, {"SELECT FROM " + m_name.sql(), {}}),
                       {}});
        return true;
    }

    void noteLackOfRule()
    {
        const auto& outlines = m_facts.after.schema.outlines;
        const bool hasNewColumns =
            outlines.contains(m_name) && outlines.at(m_name).columns != m_facts.plan.lastingColumns.at(m_name);
        const bool isPrior =
            !m_facts.isStanding && m_before != nullptr && !m_hasChanged && !hasNewColumns && !hasOtherSafeguards();
        m_opinion.addGap(fmt::format("{} is within a persona's reach, and {}.", m_name.text(),
                                     m_facts.rules().unconfirmed.contains(m_name) ? "its rule is not confirmed"
                                                                                  : "no rule says who may reach it"),
                         m_name, isPrior);
        if (!isPrior) {
            m_opinion.unruled.insert(m_name);
        }
    }

    const Case& m_facts;
    const Name& m_name;
    Opinion& m_opinion;
    const RelationSurvey* const m_before;
    const RelationSurvey* const m_after;
    const NodeKeys m_grounds;
    const bool m_hasSameRows;
    bool m_hasChanged = false;
};

} // namespace

void judgeRelations(const Case& facts, Opinion& opinion)
{
    for (const auto& name : facts.scope().relations) {
        RelationJudge(facts, name, opinion).judge();
    }
}

} // namespace countersign::access
