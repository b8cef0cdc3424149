#pragma once

#include "impact/Relations.h"

namespace countersign::impact {

/// The relation that a statement names and, where that is an updatable view, the table whose rows really change.
struct Target {
    /// From the named relation down to the table.
    std::vector<const Relation*> path;
    /// For a view: the table's column behind each of the view's that is a plain reference.
    std::map<std::string, std::string> tableColumns;

    [[nodiscard]] const Relation& named() const { return *path.front(); }
    [[nodiscard]] const Relation& table() const { return *path.back(); }
    [[nodiscard]] bool isView() const { return named().kind == Relation::Kind::View; }

    /// The name that a column of the table has in the named relation, if it shows there.
    [[nodiscard]] std::optional<std::string> shownAs(const std::string& tableColumn) const;
};

/// Stops at a view whose trigger or rule takes the write over.
Target resolveTarget(const Relation& named, model::RowAction action, Relations& relations);

} // namespace countersign::impact
