#pragma once

#include "access/rows/StorePlan.h"
#include "access/rules/Rules.h"
#include "postgres/Backend.h"

#include <memory>

namespace countersign::access {

/// By column, in PostgreSQL's text form.
using RowValues = std::map<std::string, postgres::Value>;

struct PopulationPlan {
    /// Tables and materialized views. What their foreign keys refer to is filled as well, and a partition stands for
    /// its whole family.
    std::set<Name> tables;
    /// Those of the personas.
    std::vector<Identity> identities;
    /// The literals of the policies, helpers and rules in play. Each column whose type takes one gets it in some row
    /// where it can, and so does each identity.
    std::set<std::string> constants;
    /// The identifiers in the same texts. Only columns of these names take the constants, and are combined with each
    /// other, which keeps tables small. Empty for every column.
    std::set<std::string> mentioned;
    std::uint64_t seed = 1;
    StorePlan store;
};

/// The generated rows of one clone: few, varied, and valid under every constraint. The same plan on the same schema
/// gives the same rows, with times counted from today. Each column is seeded by its own name.
class Population {
public:
    /// Fills the tables, with triggers off, and refreshes the materialized views. `backend` must have every owner's
    /// privileges and BYPASSRLS, and outlive this. Rows that are there already stay. Throws only ConnectionError.
    Population(postgres::Backend& backend, const PopulationPlan& plan);
    Population(Population&& other) noexcept;
    Population& operator=(Population&& other) noexcept;
    ~Population();

    /// Absent where the table has rows.
    [[nodiscard]] std::optional<std::string> whyEmpty(const Name& table) const;

    /// Rows that are not in the table, each of which alone could be inserted without breaking a constraint. Between
    /// them they refer to every person and parent row, in varied pairs. Generated columns are left out.
    [[nodiscard]] std::vector<RowValues> newRows(const Name& table) const;

    /// What an update could set the column to: every parent's key for a foreign key, every value of an enumeration,
    /// NULL where that is allowed, a fresh value for a unique column, and every person for an identity.
    [[nodiscard]] std::vector<postgres::Value> valuesFor(const Name& table, const std::string& column) const;

    /// Those of the plan that no generated row took.
    [[nodiscard]] std::set<std::string> untakenConstants() const;

private:
    class Parts;

    std::unique_ptr<Parts> m_parts;
};

} // namespace countersign::access
