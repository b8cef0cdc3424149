#pragma once

#include "impact/NewRows.h"

namespace countersign::impact {

/// An INSERT … ON CONFLICT, recast as queries that compare the offered rows' keys with the existing ones.
struct Upsert {
    /// A query with a row for each that is inserted.
    std::string inserted;
    /// A query with a row for each key that is offered more than once.
    std::string repeatedKeys;
    /// The offered rows that meet no existing one.
    NewRows fresh;
    /// The UPDATE … FROM that does what DO UPDATE does. Absent where its condition reads a value that is not known.
    std::optional<Selection> updated;
    /// Why the server may find other conflicts; empty if there is no reason.
    std::string doubt;
};

/// Takes either half. Nothing where the keys are not plain columns whose new values are known.
std::optional<Upsert> foreseeConflicts(const Selection& half, Relations& relations, Prober& prober);

} // namespace countersign::impact
