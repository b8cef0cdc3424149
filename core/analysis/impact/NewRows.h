#pragma once

#include "impact/Selection.h"

namespace countersign::impact {

/// The rows that an INSERT offers, as far as a probe can produce them.
struct NewRows {
    /// In the relation's order. Left out are those that get a default, or a value that only the execution can tell.
    std::vector<std::string> columns;
    /// A query with those columns, each in its column's type. It needs the write's WITH clause.
    std::string query;
    /// False where the query may give other values than the execution will.
    bool isRepeatable = true;

    [[nodiscard]] bool has(const std::string& column) const;
};

/// Nothing where no column can be told.
std::optional<NewRows> newRowsOf(const Selection& insert, Relations& relations, Prober& prober);

} // namespace countersign::impact
