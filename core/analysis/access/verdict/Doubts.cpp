#include "access/verdict/Doubts.h"

#include "access/verdict/Hinges.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::access {
namespace {

std::string withCapital(std::string text)
{
    text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    return text;
}

class Doubter {
public:
    Doubter(const Case& facts, Opinion& opinion)
        : m_facts(facts)
        , m_opinion(opinion)
        , m_before(facts.before.schema.graph)
        , m_after(facts.after.schema.graph)
    {
    }

    void raise()
    {
        for (const auto& [name, relation] : m_facts.after.survey.relations) {
            if (isWithinReach(relation)) {
                doubtHinges({.name = name});
                doubtPolicies(m_facts, m_opinion, name);
                doubtSideEffects(m_facts, m_opinion, name, relation);
            }
            if (relation.isPrivileged) {
                doubtRule(name);
                doubtTwin(m_facts, m_opinion, name);
            }
        }
        for (const auto& [key, routine] : m_facts.after.survey.routines) {
            if (!routine.callers.empty() && m_facts.plan.questioned.contains(key)) {
                doubtHinges(key);
            }
        }
        for (const auto& persona : m_facts.rules().personas) {
            doubtPersona(m_facts, m_opinion, persona);
        }
        for (const auto& missing : m_facts.missing) {
            doubtAbsence(m_facts, m_opinion, missing);
        }
    }

private:
    [[nodiscard]] std::set<Passage> passagesBehind(const CaseSide& side, const NodeKey& key) const
    {
        return side.schema.passagesOf(side.schema.graph.closureOf({key}));
    }

    /// The probes make the setting that it hinges on just where the file service does.
    [[nodiscard]] bool isStoreGuard(const Passage& passage) const
    {
        const auto* const store = m_facts.plan.store.store;
        return store != nullptr && passage.owner.name == Name{store->schema, store->guardFunction} &&
               !m_facts.scope().changed.contains(passage.owner);
    }

    void doubtHinges(const NodeKey& key)
    {
        const auto earlier = passagesBehind(m_facts.before, key);
        const auto existing = m_facts.before.schema.passagesOf(m_after.closureOf({key}));
        for (const auto& passage : passagesBehind(m_facts.after, key)) {
            // Another relation's policies and triggers are doubted where they are that relation's.
            const bool isOthers = passage.owner != key && passage.owner.kind == NodeKey::Kind::Relation &&
                                  passage.kind != Clause::Kind::View;
            const bool isPrior = !m_facts.isStanding && earlier.contains(passage) && !isOpenedWider(m_facts, key);
            if ((isOthers && (isPrior || existing.contains(passage))) || isStoreGuard(passage)) {
                continue;
            }
            for (const auto& hinge : hingesOf(passage, m_facts)) {
                m_opinion.addGap(fmt::format("{} {}.", withCapital(passage.title), hinge), passage.owner.name, isPrior);
            }
        }
    }

    /// A rule is worth nothing against a change that decides what the rule means.
    void doubtRule(const Name& name)
    {
        const auto code = codeOfRule(m_facts.rules(), name);
        auto called = m_after.computationOf(m_after.namedBy(code));
        std::ranges::copy_if(m_facts.scope().changed, std::inserter(called, called.end()), [&](const NodeKey& key) {
            return key.kind == NodeKey::Kind::Cast && !code.words.empty();
        });
        for (const auto& key : called) {
            if (isMeaningChanged(key, m_before, m_after) && key != NodeKey{.name = name}) {
                m_opinion.addGap(fmt::format("The change defines {} anew, and the rule for {} relies on it.",
                                             key.name.schema.empty() ? "the cast " + key.name.name : key.name.text(),
                                             name.text()),
                                 name);
            }
        }
        const auto* const earlier = m_before.relation(name);
        if (earlier != nullptr && m_facts.rules().tables.contains(name) && showsMore(name)) {
            m_opinion.addGap(fmt::format("The change makes the view {} show rows that it did not have when "
                                         "its rule was written.",
                                         name.text()),
                             name);
        }
    }

    [[nodiscard]] bool showsMore(const Name& name) const
    {
        const auto before = m_facts.before.survey.relations.find(name);
        if (before == m_facts.before.survey.relations.end() || !isMeaningChanged({.name = name}, m_before, m_after)) {
            return false;
        }
        return std::ranges::any_of(m_facts.rules().tables.at(name).grants, [&](const auto& entry) {
            const auto& tallies = m_facts.after.survey.relations.at(name).tallies;
            return entry.first.second == model::Operation::Select && tallies.contains(entry.first) &&
                   !std::ranges::includes(before->second.tallies.at(entry.first).reached,
                                          tallies.at(entry.first).reached) &&
                   before->second.tallies.at(entry.first).lockouts.empty();
        });
    }

    const Case& m_facts;
    Opinion& m_opinion;
    const Graph& m_before;
    const Graph& m_after;
};

} // namespace

void raiseDoubts(const Case& facts, Opinion& opinion)
{
    Doubter(facts, opinion).raise();
}

} // namespace countersign::access
