#pragma once

#include "access/probe/Probe.h"

namespace countersign::access {

/// An update of one row.
struct Edit {
    const Record* row = nullptr;
    /// The row as the statement would leave it.
    Record intended;
    Places set;

    /// Without its WHERE.
    [[nodiscard]] std::string statement(const Specimen& specimen) const;
};

/// Chooses the updates worth trying, among the columns that the actor is either able or meant to set.
class Edits {
public:
    explicit Edits(const Probe& probe);

    [[nodiscard]] bool isEmpty() const { return m_columns.empty(); }

    /// The one least likely to be refused for its values.
    [[nodiscard]] Edit mildest(const Record& row) const;
    /// One for each column.
    [[nodiscard]] std::vector<Edit> ofEachColumn(const Record& row) const;
    /// Each value of each telling column, which moves the row towards the actor and away.
    [[nodiscard]] std::vector<Edit> ofTellingValues(const Record& row) const;
    /// Makes the row like `model` in all its telling columns at once.
    [[nodiscard]] std::optional<Edit> towards(const Record& row, const Record& model) const;

private:
    [[nodiscard]] Edit ofColumn(const Record& row, std::size_t place) const;

    const Specimen& m_specimen;
    /// The mildest first.
    Places m_columns;
    std::map<std::size_t, std::vector<postgres::Value>> m_values;
};

} // namespace countersign::access
