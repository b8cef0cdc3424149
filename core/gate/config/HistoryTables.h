#pragma once

#include <array>
#include <string_view>

namespace countersign::config {

/// A table in which a migration tool notes what it has applied, or takes its turn.
struct HistoryTable {
    /// Empty where the tool puts it in the first schema of the search path.
    std::string_view schema;
    std::string_view name;

    /// The agent chooses its search path, and other schemas have a `schema_migrations` that is no tool's. So
    /// `homeSchema` must come from the gate or the target, never from the agent's session.
    [[nodiscard]] constexpr std::string_view schemaGiven(std::string_view homeSchema) const
    {
        return schema.empty() ? homeSchema : schema;
    }
};

inline constexpr auto historyTables = std::to_array<HistoryTable>({
    {"supabase_migrations", "schema_migrations"},
    {"supabase_migrations", "seed_files"},
    {"drizzle", "__drizzle_migrations"},
    {"", "knex_migrations"},
    {"", "knex_migrations_lock"},
    // dbmate's
    {"", "schema_migrations"},
});

} // namespace countersign::config
