#pragma once

#include "os/Process.h"
#include "os/TemporaryDirectory.h"

namespace countersign::test {

enum class MigrationTool { Supabase, Knex, Psql, Dbmate, Drizzle };

/// A temporary folder of migrations, laid out as one real tool expects them.
class MigrationProject {
public:
    explicit MigrationProject(MigrationTool tool);

    /// Adds the next migration. Its statements have no semicolons.
    void add(const std::vector<std::string>& statements);

    /// Applies what is pending, with telemetry and update checks off. psql keeps no history, and runs the last one.
    [[nodiscard]] os::Command command(const std::string& url) const;

private:
    void write(const std::filesystem::path& file, const std::string& text) const;

    MigrationTool m_tool;
    os::TemporaryDirectory m_folder{"countersign-migrations"};
    std::vector<std::string> m_journal;
    int m_count = 0;
};

} // namespace countersign::test
