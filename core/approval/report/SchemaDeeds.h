#pragma once

#include "report/Deed.h"

namespace countersign::report {

/// What the rehearsal saw, in groups that the headline ranks among a request's other deeds. An object that comes or
/// goes as a whole stands for its parts, and the tables whose loss the row counts speak for are left out.
struct SchemaDeeds {
    explicit SchemaDeeds(const model::Impact& impact);

    /// Drops of objects that hold data.
    Deeds losses;
    /// The other drops, those that bear on access first.
    Deeds drops;
    /// What CASCADE drops beyond what was named.
    Deeds takenAlong;
    /// Passes over large tables that others wait for.
    Deeds stalls;
    /// Row-security switches, policies, grants, owners and roles.
    Deeds access;
    Deeds others;
};

/// Whether the rehearsal's list of changes says all that the statement's keywords would.
bool isInSchemaChanges(const model::Statement& statement, const model::Request& request);

} // namespace countersign::report
