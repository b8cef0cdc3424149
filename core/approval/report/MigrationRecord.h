#pragma once

#include "model/Request.h"

#include <span>

namespace countersign::report {

/// The INSERT by which `apply_migration` records a migration, for a reader who has just read that migration.
struct MigrationRecord {
    /// The whole statement, but for the start of its stored text, where that repeats the statements above.
    std::string sql;
    std::string note;
};

/// Absent for any other statement, and for one that repeats nothing.
std::optional<MigrationRecord> migrationRecordAt(std::span<const model::Statement> statements, std::size_t place);

} // namespace countersign::report
