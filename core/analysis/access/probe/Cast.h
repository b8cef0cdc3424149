#pragma once

#include "access/probe/Session.h"

namespace countersign::access {

/// The people of one persona on a populated clone.
struct Cast {
    std::vector<Actor> actors;
    /// Why there are none, as a clause.
    std::string obstacle;
};

/// `settingsRead` are those that the code in play reads. Where the persona leaves one unset that another persona sets,
/// some actors come a second time, last, on a pooled connection.
Cast castOf(const Persona& persona, const Rules& rules, const std::set<std::string>& settingsRead,
            postgres::Backend& backend);

/// In lower case.
std::set<std::string> settingNamesOf(const Persona& persona);

} // namespace countersign::access
