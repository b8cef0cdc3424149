#pragma once

#include "access/probe/Tally.h"
#include "access/rows/StorePlan.h"
#include "access/scope/Branches.h"
#include "access/scope/SchemaState.h"
#include "access/scope/Scope.h"
#include "twin/Clone.h"

namespace countersign::access {

/// What the two sides of a change share, so that their surveys compare.
struct SurveyPlan {
    const Rules& rules;
    const Scope& scope;
    /// By relation, the columns that it has on both sides.
    std::map<Name, std::set<std::string>> lastingColumns;
    /// The literals and the identifiers of the code and the rules in play.
    std::set<std::string> constants;
    std::set<std::string> mentioned;
    /// The routines whose answers are wanted.
    NodeKeys questioned;
    StorePlan store;
};

SurveyPlan planSurvey(const Rules& rules, const Scope& scope, const SchemaState& before, const SchemaState& after,
                      const std::optional<profile::ObjectStore>& store);

/// How a branch of a permissive policy fared.
struct BranchTrial {
    /// Those that the policy applies to, and that hold the privilege.
    std::set<std::string> personas;
    bool isMet = false;

    bool operator==(const BranchTrial&) const = default;
};

struct RelationSurvey {
    Tallies tallies;
    /// Some persona holds a privilege on it.
    bool isPrivileged = false;
    /// What kept it from being tested, in sentences.
    std::set<std::string> obstacles;
    /// For each condition in its own policies, whether it came out true, and whether not.
    std::map<std::string, std::set<bool>> conditions;
    /// By the policy's name.
    std::map<std::pair<std::string, Branch>, BranchTrial> branches;
};

struct RoutineSurvey {
    /// The personas that may execute it, and those of them that can call it by its name.
    std::set<std::string> executors;
    std::set<std::string> callers;
    /// By person and call. Errors are left out.
    std::map<std::string, std::string> answers;
};

/// What the personas can do on one clone.
struct Survey {
    std::map<Name, RelationSurvey> relations;
    std::map<NodeKey, RoutineSurvey> routines;
    /// Those of the tables that code in play writes on which a persona holds a privilege.
    std::set<Name> readable;
    /// By persona, why nobody could act as it.
    std::map<std::string, std::string> uncast;
    /// By table, its generated rows in their lasting columns.
    std::map<Name, std::string> contents;
    std::set<std::string> untakenConstants;
    /// By persona.
    std::map<std::string, std::size_t> people;
    std::size_t rowCount = 0;
    std::size_t attemptCount = 0;
};

/// Fills the clone with rows, and acts as each persona. Throws QueryError or ConnectionError.
Survey takeSurvey(const twin::Clone& clone, const SchemaState& state, const SurveyPlan& plan);

} // namespace countersign::access
