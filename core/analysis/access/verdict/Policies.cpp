#include "access/verdict/Doubts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::access {
namespace {

NodeKeys computationOfText(const Graph& graph, const std::string& text)
{
    return graph.computationOf(graph.namedBy(readCode(text)));
}

bool readsTable(const Graph& graph, const Code& code)
{
    return code.words.contains("from") &&
           std::ranges::any_of(graph.namedBy(code), [&](const NodeKey& key) { return graph.find(key)->holdsRows(); });
}

/// Whether a routine's answer can differ between two calls with the same arguments.
bool readsState(const Graph& graph, const NodeKey& routine)
{
    static const std::set<std::string> ambient{"current_user",      "current_role", "session_user", "pg_has_role",
                                               "current_timestamp", "current_date", "now",          "clock_timestamp"};
    return std::ranges::any_of(graph.computationOf({routine}), [&](const NodeKey& key) {
        const auto& code = graph.find(key)->code;
        return !code.settings.empty() || code.isDynamic || readsTable(graph, code) ||
               std::ranges::any_of(ambient, [&](const std::string& word) { return code.words.contains(word); });
    });
}

/// The planner may put such a routine's answer into a plan, which a pooled connection keeps for the next user.
NodeKeys falselyImmutableIn(const Graph& graph, const Clause& clause)
{
    auto routines = computationOfText(graph, clause.text);
    std::erase_if(routines,
                  [&](const NodeKey& key) { return !graph.find(key)->isImmutable || !readsState(graph, key); });
    return routines;
}

class PolicyDoubter {
public:
    PolicyDoubter(const Case& facts, Opinion& opinion, const Name& name)
        : m_facts(facts)
        , m_opinion(opinion)
        , m_name(name)
        , m_graph(facts.after.schema.graph)
        , m_outline(facts.after.schema.outlines.at(name))
        , m_after(facts.after.survey.relations.at(name))
    {
        const auto before = facts.before.survey.relations.find(name);
        if (!facts.isStanding && before != facts.before.survey.relations.end()) {
            m_before = &before->second;
        }
    }

    void raise()
    {
        for (const auto& clause : m_outline.clauses) {
            const auto isSubject = [&](const Persona& persona) { return clause.roles.contains(persona.role); };
            if (clause.kind == Clause::Kind::View) {
                doubtImmutables(clause, "The view " + m_name.text());
            } else if (std::ranges::any_of(m_facts.rules().personas, isSubject)) {
                const auto title = fmt::format("The policy {} on {}", clause.name, m_name.text());
                doubtCalls(clause, title);
                doubtBranches(clause, title);
                doubtImmutables(clause, title);
            }
        }
    }

private:
    /// One reason is enough to send the reader to a policy.
    void addHinge(const std::string& title, const std::string& condition, bool wasMet)
    {
        const auto isAboutIt = [&](const model::Finding& finding) { return finding.message.starts_with(title + ' '); };
        if (std::ranges::none_of(m_opinion.access.findings, isAboutIt)) {
            m_opinion.addGap(
                fmt::format("{} hinges on {}, which {} generated row met.", title, condition, wasMet ? "every" : "no"),
                m_name);
        }
    }

    [[nodiscard]] bool isRedefined(const std::string& condition) const
    {
        return std::ranges::any_of(computationOfText(m_graph, condition), [&](const NodeKey& key) {
            return isMeaningChanged(key, m_facts.before.schema.graph, m_graph);
        });
    }

    /// Whether the policy was there before, just as it is.
    [[nodiscard]] bool isOld(const Clause& clause) const
    {
        const auto& outlines = m_facts.before.schema.outlines;
        return m_before != nullptr && outlines.contains(m_name) &&
               std::ranges::count(outlines.at(m_name).clauses, clause) > 0 && !isOpenedWider(m_facts, {.name = m_name});
    }

    [[nodiscard]] bool readsRow(const Code& code) const
    {
        return code.words.contains(m_name.name) || std::ranges::any_of(m_outline.columns, [&](const auto& column) {
                   return code.words.contains(column) && !code.calls.contains(column);
               });
    }

    /// Whether it is false by design: the literal, or a test for a role that no persona has.
    [[nodiscard]] bool excludesPersonas(const std::string& condition) const
    {
        const auto code = readCode(condition);
        const auto isOtherRole = [&](const std::string& constant) {
            return m_graph.find(NodeKey::ofRole(constant)) != nullptr &&
                   std::ranges::count(m_facts.rules().personas, constant, &Persona::role) == 0;
        };
        const auto results = m_after.conditions.find(condition);
        return condition == "false" ||
               (results != m_after.conditions.end() && results->second == std::set{false} && !readsRow(code) &&
                !readsTable(m_graph, code) && std::ranges::any_of(code.constants, isOtherRole));
    }

    /// A routine can hide the constant that its answer hinges on.
    void doubtCalls(const Clause& policy, const std::string& title)
    {
        for (const auto& condition : conditionsOf(policy.text)) {
            const auto results = m_after.conditions.find(condition);
            const auto code = readCode(condition);
            if (results == m_after.conditions.end() || results->second.size() != 1 ||
                m_graph.namedBy({.calls = code.calls}).empty() || excludesPersonas(condition)) {
                continue;
            }
            // That every persona is signed in, say, is no doubt.
            const bool wasMet = results->second.contains(true);
            if ((!wasMet || readsRow(code)) && (!isOld(policy) || isRedefined(condition))) {
                addHinge(title, condition, wasMet);
            }
        }
    }

    /// Each condition of a branch may be met by some row, and yet no row meet them all.
    void doubtBranches(const Clause& policy, const std::string& title)
    {
        for (const auto& branch : branchesOf(policy.text)) {
            const auto trial = m_after.branches.find({policy.name, branch});
            if (trial == m_after.branches.end() || trial->second.isMet ||
                std::ranges::any_of(branch, [&](const auto& condition) { return excludesPersonas(condition); })) {
                continue;
            }
            const auto text = fmt::to_string(fmt::join(branch, " AND "));
            const bool wasUnmet = isOld(policy) && m_before->branches.contains(trial->first) &&
                                  m_before->branches.at(trial->first) == trial->second;
            if (!wasUnmet || isRedefined(text)) {
                addHinge(title, text, false);
            }
        }
    }

    void doubtImmutables(const Clause& clause, const std::string& title)
    {
        const auto earlier = isOld(clause) ? falselyImmutableIn(m_facts.before.schema.graph, clause) : NodeKeys();
        for (const auto& routine : falselyImmutableIn(m_graph, clause)) {
            m_opinion.addGap(
                fmt::format("{} uses {}, which is IMMUTABLE though it reads the session, the clock or a table. "
                            "A cached plan can keep one user's answer for the next.",
                            title, routine.name.text()),
                m_name, earlier.contains(routine));
        }
    }

    const Case& m_facts;
    Opinion& m_opinion;
    const Name& m_name;
    const Graph& m_graph;
    const Outline& m_outline;
    const RelationSurvey& m_after;
    /// Null where nothing is excused as being there before.
    const RelationSurvey* m_before = nullptr;
};

} // namespace

void doubtPolicies(const Case& facts, Opinion& opinion, const Name& name)
{
    if (facts.after.schema.outlines.contains(name)) {
        PolicyDoubter(facts, opinion, name).raise();
    }
}

} // namespace countersign::access
