#pragma once

#include "model/Access.h"

#include <array>
#include <map>
#include <set>

namespace countersign::access {

struct Fault {
    std::string message;
    std::string witness;
    /// Lower for the plainer witness.
    int rank = 0;
    /// Its place in the order of finding.
    std::size_t number = 0;
};

/// By instance: who, which row and what was done to it, in words that are the same before and after a change.
using Faults = std::map<std::string, Fault>;

/// What all the people of one persona achieved on one relation by one operation.
struct Tally {
    /// Pairs of a person and a row.
    std::set<std::string> reached;
    std::set<std::string> missed;
    /// Those that were read or written.
    std::set<std::string> columns;
    bool lacksColumns = false;
    /// Those that held the person's identity in every row reached. Absent until one is.
    std::optional<std::set<std::string>> ownerColumns;
    /// A privilege is there, and row security may let some row through.
    bool isOpen = false;
    /// The rule allowed something that was tried.
    bool isGrantTried = false;
    /// A write that the rule allows was carried out.
    bool isGrantDone = false;
    /// The error of the first such write that a constraint stopped.
    std::string constraintError;
    bool isUntested = false;
    /// An error that is no refusal.
    std::string error;
    Faults leaks;
    Faults lockouts;

    [[nodiscard]] model::Ability ability() const;
};

using Tallies = std::map<std::pair<std::string, model::Operation>, Tally>;

inline constexpr std::string_view ownRows = "own rows";
inline constexpr std::array rowOperations{model::Operation::Select, model::Operation::Insert, model::Operation::Update,
                                          model::Operation::Delete};

/// `read`, `insert` and so on.
std::string_view verbOf(model::Operation operation);

} // namespace countersign::access
