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
    /// Tables whose every row loses or changes a value, each with its partitions.
    std::vector<const Relation*> overwritten;
    /// The names that stand for nothing.
    std::vector<std::string> missing;
    /// False where CASCADE starts from a kind of object that is not followed.
    bool isExhaustive = true;
};

/// For DROP, DROP OWNED, TRUNCATE and ALTER TABLE with DROP COLUMN or TYPE … USING; nothing for other statements.
/// Reads only the catalogs, resolves names along the current search path, and throws QueryError.
std::optional<Discards> findDiscards(sql::Node statement, postgres::Backend& backend, Relations& relations);

/// The tables, with all their partitions and children.
std::vector<postgres::Oid> withDescendants(postgres::Backend& backend, const std::vector<postgres::Oid>& tables);

} // namespace countersign::impact
