#pragma once

#include "impact/Relations.h"
#include "sql/Node.h"

namespace countersign::impact {

/// What a statement would discard wholesale, by the catalog as it is now.
struct Discards {
    struct Loss {
        /// Its partitions go with it and are not listed. Inheritance children are.
        const Relation* relation = nullptr;
        /// For TRUNCATE … CASCADE: the relation whose foreign key leads here.
        std::string through;
    };

    std::vector<Loss> losses;
    bool dropsRelations = true;
    /// Columns that go from relations that stay, as `schema.table.column`.
    std::vector<std::string> columns;
    /// The names that stand for nothing.
    std::vector<std::string> missing;
    /// False where CASCADE starts from a kind of object that is not followed.
    bool isExhaustive = true;
};

/// For DROP, DROP OWNED, TRUNCATE and ALTER TABLE … DROP COLUMN; nothing for other statements. Reads only the
/// catalogs, resolves names along the current search path, and throws QueryError.
std::optional<Discards> findDiscards(sql::Node statement, postgres::Backend& backend, Relations& relations);

} // namespace countersign::impact
