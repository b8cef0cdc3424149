#pragma once

#include "model/Evidence.h"

namespace countersign::impact {

/// A number of rows, with its basis.
struct Figure {
    std::optional<std::int64_t> count;
    model::Basis basis = model::Basis::Unknown;
    /// Why it is not counted.
    std::string note;

    static Figure counted(std::int64_t rows) { return {rows, model::Basis::Counted, {}}; }
    static Figure unknown(std::string reason) { return {std::nullopt, model::Basis::Unknown, std::move(reason)}; }
    /// Unknown where there is no number.
    static Figure estimated(std::optional<std::int64_t> rows, std::string reason);

    /// Turns a count into an estimate. An empty reason is no doubt.
    void doubt(const std::string& reason);

    /// A sum has the weaker basis of the two.
    Figure& operator+=(const Figure& other);
};

/// "1 row", "2,000 rows".
std::string rowsInWords(std::int64_t count);

/// Adds to the one entry that `rows` has for a relation and action.
void addRows(std::vector<model::RowChange>& rows, const std::string& relation, model::RowAction action,
             const Figure& figure, const std::string& through = {});

} // namespace countersign::impact
