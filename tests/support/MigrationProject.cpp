#include "support/MigrationProject.h"

#include "os/Files.h"
#include "support/Paths.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QSysInfo>

namespace countersign::test {
namespace {

constexpr auto drizzleMigrator = R"(const { drizzle } = require("drizzle-orm/node-postgres");
const { migrate } = require("drizzle-orm/node-postgres/migrator");
const db = drizzle(process.env.DATABASE_URL);
migrate(db, { migrationsFolder: "drizzle" }).finally(() => db.$client.end());
)";

std::filesystem::path nodePackages()
{
    return sourcePath("build/node/node_modules");
}

} // namespace

MigrationProject::MigrationProject(MigrationTool tool)
    : m_tool(tool)
{
    std::filesystem::create_directory_symlink(nodePackages(), m_folder.path() / "node_modules");
    if (tool == MigrationTool::Supabase) {
        write("supabase/config.toml", "project_id = \"test\"\n");
    } else if (tool == MigrationTool::Knex) {
        write("knexfile.js", "module.exports = { client: 'pg', connection: process.env.DATABASE_URL };\n");
    } else if (tool == MigrationTool::Drizzle) {
        write("migrate.js", drizzleMigrator);
    }
}

void MigrationProject::add(const std::vector<std::string>& statements)
{
    const auto name = fmt::format("202601010000{:02}_change", ++m_count);
    const auto script = fmt::format("{};\n", fmt::join(statements, ";\n"));
    switch (m_tool) {
    case MigrationTool::Supabase:
        return write("supabase/migrations/" + name + ".sql", script);
    case MigrationTool::Knex:
        return write("migrations/" + name + ".js",
                     fmt::format("exports.up = async (knex) => {{ for (const sql of [`{}`]) await knex.raw(sql); }};\n"
                                 "exports.down = async () => {{}};\n",
                                 fmt::join(statements, "`, `")));
    case MigrationTool::Psql:
        return write("migration.sql", script);
    case MigrationTool::Dbmate:
        return write("db/migrations/" + name + ".sql", "-- migrate:up\n" + script + "\n-- migrate:down\n");
    case MigrationTool::Drizzle:
        write("drizzle/" + name + ".sql", fmt::format("{};\n", fmt::join(statements, ";--> statement-breakpoint\n")));
        m_journal.push_back(
            fmt::format(R"({{"idx": {}, "when": {}, "tag": "{}", "breakpoints": true}})", m_count - 1, m_count, name));
        return write("drizzle/meta/_journal.json", fmt::format(R"({{"entries": [{}]}})", fmt::join(m_journal, ", ")));
    }
}

os::Command MigrationProject::command(const std::string& url) const
{
    os::Command command{.environment = {{"DATABASE_URL", url},
                                        {"HOME", m_folder.path().string()},
                                        {"DO_NOT_TRACK", "1"},
                                        {"SUPABASE_TELEMETRY_DISABLED", "1"},
                                        {"SUPABASE_NO_UPDATE_NOTIFIER", "1"}},
                        .directory = m_folder.path()};
    switch (m_tool) {
    case MigrationTool::Supabase:
        command.program = nodePackages() / ".bin/supabase";
        command.arguments = {"db", "push", "--yes", "--db-url", url};
        break;
    case MigrationTool::Knex:
        command.program = nodePackages() / ".bin/knex";
        command.arguments = {"migrate:latest"};
        break;
    case MigrationTool::Psql:
        command.program = postgresProgram("psql");
        command.arguments = {"-X", "-v", "ON_ERROR_STOP=1", "-f", "migration.sql", url};
        break;
    case MigrationTool::Dbmate:
        command.program = nodePackages() / "@dbmate" /
                          (QSysInfo::buildCpuArchitecture() == "arm64" ? "linux-arm64" : "linux-x64") / "bin/dbmate";
        command.arguments = {"--no-dump-schema", "migrate"};
        break;
    case MigrationTool::Drizzle:
        command.program = "node";
        command.arguments = {"migrate.js"};
        break;
    }
    return command;
}

void MigrationProject::write(const std::filesystem::path& file, const std::string& text) const
{
    const auto path = m_folder.path() / file;
    std::filesystem::create_directories(path.parent_path());
    os::writeFile(path, text);
}

} // namespace countersign::test
