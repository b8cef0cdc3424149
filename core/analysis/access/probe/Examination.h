#pragma once

#include "access/probe/Probe.h"
#include "access/probe/Survey.h"

namespace countersign::access {

/// One relation, as each actor in turn tries it.
class Examination {
public:
    /// `rule` may be null.
    Examination(Specimen specimen, const TableRule* rule, const Outline& outline);

    [[nodiscard]] Specimen& specimen() { return m_specimen; }
    /// Whether the persona holds a privilege on it, or is meant to.
    [[nodiscard]] bool concerns(const Persona& persona) const;

    void admit(Session& session, const Actor& actor);
    void addObstacle(std::string sentence) { m_survey.obstacles.insert(std::move(sentence)); }

    /// Once all the actors have been admitted.
    RelationSurvey conclude(const std::vector<Persona>& personas);

private:
    [[nodiscard]] bool concerns(const Persona& persona, model::Operation operation) const;
    [[nodiscard]] const Grant* grantOf(const Persona& persona, model::Operation operation) const;
    std::vector<Record> visibleRows(Session& session);
    [[nodiscard]] bool isSubjectTo(const Persona& persona, const Clause& policy) const;
    std::set<bool> outcomesOf(Session& session, const std::string& condition) const;
    void evaluateConditions(Session& session);
    void evaluateBranches(Session& session, const Persona& persona);

    Specimen m_specimen;
    const TableRule* m_rule;
    std::set<std::string> m_conditions;
    std::vector<Clause> m_permissivePolicies;
    RelationSurvey m_survey;
    bool m_hasRows = false;
};

} // namespace countersign::access
