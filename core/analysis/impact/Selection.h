#pragma once

#include "impact/Prober.h"
#include "impact/Target.h"
#include "impact/Write.h"

namespace countersign::impact {

/// A write with its names resolved and its values bound: all that it takes to query the rows that it reaches.
struct Selection {
    Write write;
    Target target;
    Bindings bindings;

    /// Selects `list` once for each row that an UPDATE or DELETE reaches and that passes `filter`.
    [[nodiscard]] std::string select(const std::string& list, const std::string& filter = "true") const;

    /// A reference to a column of the named relation.
    [[nodiscard]] std::string column(const std::string& name) const;
    [[nodiscard]] const Assignment* assignmentTo(const std::string& name) const;
};

/// The value that an UPDATE stores in a column that it assigns, as SQL. Nothing where only the execution can tell.
std::optional<std::string> storedValue(const Selection& selection, const Column& column, Prober& prober);

} // namespace countersign::impact
