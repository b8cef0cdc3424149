#pragma once

#include "access/probe/Record.h"
#include "access/rows/Population.h"
#include "access/scope/Graph.h"

namespace countersign::access {

struct SpecimenColumn {
    std::string name;
    std::string type;
    bool isWritable = false;
    bool hasDefault = false;
    bool isSerial = false;
    bool isUnique = false;
    /// A time, a search vector or a generated value: what the database keeps up by itself.
    bool isUpkeep = false;
    /// A rule, a policy or other code in play names it.
    bool isTelling = false;
    /// It exists both before and after the change.
    bool isLasting = false;
    /// What a write may set it to.
    std::vector<postgres::Value> values;
};

struct Privilege {
    Places columns;
    /// Row security may let some row through.
    bool isOpen = false;
};

/// A table or view, with all that is needed to try statements on it.
struct Specimen {
    Name name;
    GraphNode::Form form = GraphNode::Form::Table;
    std::vector<SpecimenColumn> columns;
    /// Empty where it has none.
    Places key;
    bool hasChildren = false;
    /// Triggers or rules may store something else than a statement says.
    bool rewritesWrites = false;
    /// By role. What is not here is not granted.
    std::map<std::pair<std::string, model::Operation>, Privilege> privileges;
    std::vector<Record> newRows;

    [[nodiscard]] bool isView() const { return form == GraphNode::Form::View; }
    [[nodiscard]] Places placesWhere(const std::function<bool(const SpecimenColumn&)>& isWanted) const;
    [[nodiscard]] Places allPlaces() const;
    /// Quoted, with commas.
    [[nodiscard]] std::string columnList(const Places& places) const;
    /// A query for one array, with the text of these columns of each row that meets the condition.
    [[nodiscard]] std::string snapshot(const Places& places, const std::string& condition = "true") const;
    /// A condition that finds the row by its key, or else by all the `readable` columns.
    [[nodiscard]] std::string finding(const Record& row, const Places& readable) const;
    /// A condition that compares these columns as one text, so that it needs no operator of theirs.
    [[nodiscard]] std::string matching(const Record& row, const Places& places) const;
    /// Such as `id = 4, title = 'Plan'`, with the key and the telling columns.
    [[nodiscard]] std::string describe(const Record& row) const;
    /// The same for a row before and after the change.
    [[nodiscard]] std::string labelOf(const Record& row) const;
};

/// Reads columns and privileges. The backend must search only pg_catalog.
Specimen readSpecimen(postgres::Backend& backend, const Name& name, GraphNode::Form form,
                      const std::set<std::string>& roles);

/// Takes new rows and values from those of `base`: the relation itself, or the table behind a view.
void supply(Specimen& specimen, const Specimen& base, const Population& population);

} // namespace countersign::access
