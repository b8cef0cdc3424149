#pragma once

#include "model/Evidence.h"
#include "ui/style/CellTable.h"

namespace countersign::ui {

/// The rows that would change in each relation, as a tree along the foreign keys that lead there.
CellTable* makeRowsTable(const model::Impact& impact);

} // namespace countersign::ui
