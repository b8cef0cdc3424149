#pragma once

#include "schema/Mentions.h"

namespace countersign::schema {

/// Follows what one backend changes in the schema, while other sessions change it too. Each call needs that backend
/// inside a transaction block, leaves it as it was, and throws QueryError or ConnectionError.
class Watch {
public:
    /// Waits for other sessions' locks only on relations that the statements name.
    Watch(postgres::Backend& backend, const std::vector<model::Statement>& statements);

    /// Notes the objects that the open transaction has changed. Once it has ended, that can no longer be told.
    void noteOwnChanges(postgres::Backend& backend);

    struct Findings {
        /// How the noted objects differ now from what they were at the start.
        std::vector<model::SchemaChange> changes;
        /// The first expected change that is not among those, and whose result is not there either.
        std::optional<model::SchemaChange> missing;
        /// The noted tables and sequences that were emptied, rewritten or restarted.
        std::set<std::string> renewed;
    };
    Findings compare(postgres::Backend& backend, const std::vector<model::SchemaChange>& expected) const;

private:
    Mentions m_mentions;
    Picture m_start;
    std::set<Address> m_own;
};

// Each of these takes one quick query and no savepoint: QueryError fails the transaction.

/// Grows whenever this backend writes to the schema, temporary objects included. Only two readings in one transaction
/// can be compared. Absent where the server does not count.
std::optional<std::int64_t> countCatalogWrites(postgres::Backend& backend);

/// Grows with each role that this backend alters, if only in its password. Comparable in the same way.
std::int64_t countRoleUpdates(postgres::Backend& backend);

bool hasDeferrableTriggers(postgres::Backend& backend);

} // namespace countersign::schema
