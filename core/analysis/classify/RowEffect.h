#pragma once

#include "catalog/Objects.h"

namespace countersign::classify {

/// One way in which a statement may change the rows of one relation.
struct RowEffect {
    /// Schema-qualified, and quoted where SQL needs it.
    std::string relation;
    catalog::Command command = catalog::Command::Insert;
    /// The statement's own text asks for it, rather than a foreign key, a view or code.
    bool isNamed = false;

    auto operator<=>(const RowEffect&) const = default;
};

} // namespace countersign::classify
