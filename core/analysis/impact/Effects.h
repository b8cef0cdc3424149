#pragma once

#include "impact/History.h"
#include "impact/Prober.h"

namespace countersign::impact {

inline constexpr auto displacedName = "an earlier statement may give its name to another relation";

/// Some rows that a statement changes.
struct Effect {
    /// Null for a relation that does not exist yet.
    const Relation* relation = nullptr;
    std::string name;
    model::RowAction action = model::RowAction::Delete;
    Figure figure;
    std::string through;
};

/// All that was found out about one statement. Notes continue the words "Statement N".
struct Effects {
    std::vector<Effect> rows;
    std::vector<model::Sample> samples;
    std::vector<model::Discard> discards;
    std::vector<std::string> notes;
    bool areComplete = true;

    /// Says why it may change rows that are not listed.
    void leaveOpen(std::string note)
    {
        areComplete = false;
        notes.push_back(std::move(note));
    }
};

/// What one statement is examined with.
struct Examination {
    postgres::Backend& backend;
    Relations& relations;
    Prober& prober;
    const History& history;
    bool wantsSamples = true;
};

/// Why a count of the rows that an event reaches in a relation may not be what happens; empty if there is no reason.
std::string doubtAbout(const Relation& relation, Hook::Event event, const Examination& examination);

/// Leaves the effects open where the event sets off code that may change other rows.
void checkHooks(const Relation& relation, Hook::Event event, const Examination& examination, Effects& effects);

} // namespace countersign::impact
