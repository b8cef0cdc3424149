#pragma once

#include "access/probe/Survey.h"

namespace countersign::access {

/// The schema and what the personas can do in it, before or after a change.
struct CaseSide {
    const SchemaState& schema;
    const Survey& survey;
    const twin::WithheldPowers& withheld;
};

/// All that a verdict is drawn from.
struct Case {
    const SurveyPlan& plan;
    CaseSide before;
    CaseSide after;
    const std::vector<twin::Missing>& missing;
    /// The target is tested as it stands: the two sides are one, and nothing is excused as being there before.
    bool isStanding = false;

    [[nodiscard]] const Rules& rules() const { return plan.rules; }
    [[nodiscard]] const Scope& scope() const { return plan.scope; }
    /// Whether the tables among these objects got the same rows on both sides.
    [[nodiscard]] bool hasSameRows(const NodeKeys& grounds) const;
};

/// Collects the parts of a verdict.
struct Opinion {
    model::Access access;
    /// Relations and routines within reach that have no rule.
    std::set<Name> unruled;

    /// Leaves out what it has already.
    void add(model::Finding finding, bool isPrior = false);
    void addGap(std::string message, const std::optional<Name>& object = {}, bool isPrior = false);
};

/// The matrix, leaks and lockouts, and what has no rule.
void judgeRelations(const Case& facts, Opinion& opinion);
void judgeRoutines(const Case& facts, Opinion& opinion);
/// What the probes cannot have shown.
void raiseDoubts(const Case& facts, Opinion& opinion);
void describeUnruled(const Case& facts, Opinion& opinion);
void describeEffort(const Case& facts, Opinion& opinion);

/// Whether a persona reaches some row, or might with other rows.
bool isWithinReach(const RelationSurvey& relation);

/// Orders the findings, and sets the verdict and its summary by them.
void pronounce(model::Access& access);

} // namespace countersign::access
