#pragma once

#include "impact/Prober.h"

namespace countersign::impact {

struct AssessedStatement {
    const std::string& sql;
    Bindings bindings;
    const classify::Classification& classification;
};

/// Works out which rows the statements would change, if they ran in order. The backend must be as Prober needs it.
/// Only ConnectionError is thrown.
model::Impact assess(const std::vector<AssessedStatement>& statements, postgres::Backend& backend,
                     const classify::Context& context, const std::stop_token& stop);

} // namespace countersign::impact
