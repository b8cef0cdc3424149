#pragma once

#include "access/probe/Session.h"
#include "access/probe/Survey.h"

namespace countersign::access {

/// Who may call a routine, and calls to compare its answers by.
struct Questions {
    RoutineSurvey survey;
    std::vector<Attempt> calls;
};

/// The arguments are values of the same type from the `tables`. The backend must search only pg_catalog.
Questions questionsFor(const NodeKey& routine, const std::vector<Persona>& personas, const std::set<Name>& tables,
                       postgres::Backend& backend);

void askQuestions(Questions& questions, Session& session, const Actor& actor);

} // namespace countersign::access
