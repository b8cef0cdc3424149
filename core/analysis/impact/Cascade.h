#pragma once

#include "impact/Selection.h"

namespace countersign::impact {

/// Rows that a foreign key takes along, or that stand in the statement's way.
struct Consequence {
    const Relation* relation = nullptr;
    /// Absent for rows that make the statement fail.
    std::optional<model::RowAction> action;
    Figure figure;
    /// The relation whose rows they refer to, and the key by which they do.
    std::string through;
    std::string key;
};

/// Why a count of the rows that an action reaches in a relation may not be what happens. Empty if there is no reason.
using DoubtAbout = std::function<std::string(const Relation&, model::RowAction)>;

/// Follows foreign keys from the rows that an UPDATE or DELETE reaches, of which there are `direct`, to any depth.
/// Leaves out what is counted as none.
std::vector<Consequence> followForeignKeys(const Selection& selection, const Figure& direct, Relations& relations,
                                           Prober& prober, const DoubtAbout& doubtAbout);

} // namespace countersign::impact
