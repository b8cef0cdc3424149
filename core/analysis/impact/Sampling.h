#pragma once

#include "impact/NewRows.h"

namespace countersign::impact {

struct Sampling {
    /// Absent where the rows could not be read, or there are none.
    std::optional<model::Sample> sample;
    /// What the operator should know of it, if anything.
    std::string note;
};

/// A few of the rows that an UPDATE or DELETE reaches, before and after. A long value is cut, and ends with "…".
Sampling takeSample(const Selection& selection, Relations& relations, Prober& prober);

/// A few of the rows that an INSERT adds.
Sampling takeSample(const Selection& insert, const NewRows& rows, Relations& relations, Prober& prober);

} // namespace countersign::impact
