#pragma once

#include "agent/GateConnection.h"

namespace countersign::mcp {

struct Migration {
    std::string name;
    std::string query;
    /// Empty for the time at which it runs. The database works that out, so that a retry is the very same text.
    std::string version;

    bool operator==(const Migration&) const = default;
};

/// The table supabase_migrations.schema_migrations, as far as it exists. Only reads are sent.
class MigrationHistory {
public:
    explicit MigrationHistory(agent::GateConnection& gate);

    /// Otherwise, the text for a migration also creates or alters the table.
    [[nodiscard]] bool isReady() const { return m_shape == Shape::Complete; }

    /// A query for each migration's version and name. Absent while there is no table.
    [[nodiscard]] std::optional<std::string> listing() const;

    /// The version under which this very migration is recorded. Throws ToolError if its version is another's.
    [[nodiscard]] std::optional<std::string> find(const Migration& migration) const;

    /// The migration with its record, and with whatever the table still lacks. Throws ToolError.
    [[nodiscard]] std::string textFor(const Migration& migration) const;

private:
    /// Older versions of the Supabase CLI made the table with a version only.
    enum class Shape { Absent, VersionsOnly, Complete };

    agent::GateConnection& m_gate;
    Shape m_shape = Shape::Absent;
};

} // namespace countersign::mcp
