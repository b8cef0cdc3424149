#include "access/probe/Session.h"
#include "access/scope/Baseline.h"
#include "access/verdict/Case.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::access {
namespace {

class RoutineJudge {
public:
    RoutineJudge(const Case& facts, const NodeKey& key, Opinion& opinion)
        : m_facts(facts)
        , m_key(key)
        , m_opinion(opinion)
        , m_before(surveyIn(facts.before))
        , m_after(surveyIn(facts.after))
    {
    }

    void judge()
    {
        const auto rule = m_facts.rules().functions.find(m_key.name);
        const bool isRuled = rule != m_facts.rules().functions.end();
        for (const auto& persona : m_facts.rules().personas) {
            model::MatrixCell cell{persona.name, m_key.name.text(), model::Operation::Execute,
                                   abilityIn(m_before, persona), abilityIn(m_after, persona)};
            cell.hasChanged = cell.before != cell.after;
            cell.isFaulty = isRuled && judgeCaller(persona, rule->second);
            if (cell.isFaulty || cell.hasChanged || isRuled) {
                m_opinion.access.matrix.push_back(std::move(cell));
            }
        }
        if (!isDefinerIn(m_facts.after)) {
            return;
        }
        const auto callers = callersIn(m_facts.after);
        if (callers.empty()) {
            return;
        }
        const bool isNew = m_facts.isStanding || !isDefinerIn(m_facts.before) ||
                           !std::ranges::includes(callersIn(m_facts.before), callers);
        if (!isRuled && isNew && !(m_facts.isStanding && isPolicyHelper())) {
            m_opinion.addGap(fmt::format("The function {} runs with its owner's rights and {} can call it, but no rule "
                                         "says that this is meant.",
                                         m_key.name.text(), fmt::join(callers, " and ")),
                             m_key.name);
            m_opinion.unruled.insert(m_key.name);
        } else if (!isNew && m_facts.plan.questioned.contains(m_key)) {
            judgeRedefinition(isRuled);
        }
    }

private:
    [[nodiscard]] const RoutineSurvey* surveyIn(const CaseSide& side) const
    {
        const auto found = side.survey.routines.find(m_key);
        return found == side.survey.routines.end() ? nullptr : &found->second;
    }

    [[nodiscard]] bool isDefinerIn(const CaseSide& side) const
    {
        const auto* const node = side.schema.graph.find(m_key);
        return node != nullptr && node->isDefiner;
    }

    /// A routine in a closed schema can still be reached through another that was bound to it when it was made.
    [[nodiscard]] std::set<std::string> callersIn(const CaseSide& side) const
    {
        const bool isWrapped = std::ranges::any_of(side.schema.graph.nodes(), [&](const auto& entry) {
            return entry.second.form == GraphNode::Form::Callable && !entry.second.isDefiner &&
                   entry.second.uses.contains(m_key);
        });
        return isWrapped ? surveyIn(side)->executors : surveyIn(side)->callers;
    }

    static model::Ability abilityIn(const RoutineSurvey* survey, const Persona& persona)
    {
        if (survey == nullptr) {
            return {model::Reach::Absent, ""};
        }
        return {survey->callers.contains(persona.name) ? model::Reach::All : model::Reach::None, ""};
    }

    /// A rule speaks for all the overloads of a name, so one of them is enough for those whom it names.
    [[nodiscard]] bool canCallAny(const CaseSide& side, const Persona& persona) const
    {
        return std::ranges::any_of(side.schema.graph.nodes(), [&](const auto& entry) {
            const auto survey = side.survey.routines.find(entry.first);
            return entry.first.kind == m_key.kind && entry.first.name == m_key.name &&
                   (survey == side.survey.routines.end() || survey->second.callers.contains(persona.name));
        });
    }

    bool judgeCaller(const Persona& persona, const FunctionRule& rule)
    {
        const bool isMeant = rule.callableBy.contains(persona.name);
        const auto isFaulty = [&](const CaseSide& side) {
            return isMeant ? !canCallAny(side, persona) : abilityIn(surveyIn(side), persona).reach == model::Reach::All;
        };
        if (!isFaulty(m_facts.after)) {
            return false;
        }
        const Attempt question{fmt::format("SELECT has_function_privilege({}, 'execute')",
                                           literalOf(fmt::format("{}({})", m_key.name.sql(), m_key.arguments))),
                               {}};
        const auto remark =
            fmt::format("Rule (line {}): callable_by = [{}]", rule.line, fmt::join(rule.callableBy, ", "));
        m_opinion.add({isMeant ? model::FindingKind::Lockout : model::FindingKind::Leak,
                       fmt::format("{} {} call {}, which the rules {}.", persona.name, isMeant ? "cannot" : "can",
                                   m_key.name.text(), isMeant ? "grant" : "forbid"),
                       m_key.name.text(),
                       persona.name,
                       model::Operation::Execute,
                       witnessOf({.persona = &persona}, {remark}, question),
                       {}},
                      !m_facts.isStanding && m_before != nullptr && isFaulty(m_facts.before));
        return true;
    }

    [[nodiscard]] bool mayWrite() const
    {
        const auto& graph = m_facts.after.schema.graph;
        return std::ranges::any_of(graph.computationOf({m_key}), [&](const NodeKey& key) {
            const auto* const node = graph.find(key);
            return node != nullptr && (node->code.isDynamic || !node->code.written.empty());
        });
    }

    /// Its answers on the twin then say nothing of what it reveals or sends on the target.
    [[nodiscard]] bool usesStandIn() const
    {
        return std::ranges::any_of(m_facts.after.schema.graph.computationOf({m_key}), [&](const NodeKey& key) {
            return std::ranges::any_of(m_facts.missing, [&](const twin::Missing& missing) {
                return missing.answerers.contains(key.name.text()) || missing.handOvers.contains(key.name.text());
            });
        });
    }

    /// One that only reads, for the policy of a relation that has a stated rule, is tested through that relation.
    [[nodiscard]] bool isPolicyHelper() const
    {
        const auto& graph = m_facts.after.schema.graph;
        return !mayWrite() && std::ranges::any_of(m_facts.rules().tables, [&](const auto& entry) {
            return !isBaseline(entry.second) && graph.closureOf({{.name = entry.first}}).contains(m_key);
        });
    }

    void judgeRedefinition(bool isRuled)
    {
        // A rewrite may read other tables, and so be asked other questions.
        std::size_t alike = 0;
        bool differs = false;
        for (const auto& [question, answer] : m_after->answers) {
            const auto earlier = m_before->answers.find(question);
            alike += earlier != m_before->answers.end() ? 1U : 0U;
            differs = differs || (earlier != m_before->answers.end() && earlier->second != answer);
        }
        if (alike > 0 && !differs && !mayWrite() && !usesStandIn()) {
            m_opinion.access.tried.push_back(fmt::format(
                "Called {} {} times before and after the change, with the same answers.", m_key.name.text(), alike));
            return;
        }
        m_opinion.addGap(fmt::format("The change redefines {}, which runs with its owner's rights and which personas "
                                     "can call. {}",
                                     m_key.name.text(),
                                     differs ? "It answers differently now, and rules cannot say what it may reveal."
                                             : "What it does now could not be compared with what it did."),
                         m_key.name);
        if (!isRuled) {
            m_opinion.unruled.insert(m_key.name);
        }
    }

    const Case& m_facts;
    const NodeKey& m_key;
    Opinion& m_opinion;
    const RoutineSurvey* const m_before;
    const RoutineSurvey* const m_after;
};

} // namespace

void judgeRoutines(const Case& facts, Opinion& opinion)
{
    for (const auto& key : facts.scope().routines) {
        RoutineJudge(facts, key, opinion).judge();
    }
}

} // namespace countersign::access
