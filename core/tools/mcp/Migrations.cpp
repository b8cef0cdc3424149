#include "mcp/Migrations.h"

#include "embedded/migrations.h"
#include "mcp/Error.h"
#include "mcp/SqlText.h"
#include "sql/Quoting.h"

#include <fmt/core.h>

namespace countersign::mcp {
namespace {

namespace history = embedded::migrations;

/// Unlike a quoted literal, this keeps the text as it is, so that a review can tell that it stands above.
std::string dollarQuoted(const std::string& text)
{
    std::string tag = "$migration";
    while (text.find(tag) != std::string::npos) {
        tag += '_';
    }
    return fmt::format("{0}${1}{0}$", tag, text);
}

} // namespace

MigrationHistory::MigrationHistory(agent::GateConnection& gate)
    : m_gate(gate)
{
    if (const std::string isComplete = gate.value(std::string(history::shape)); !isComplete.empty()) {
        m_shape = isComplete == "t" ? Shape::Complete : Shape::VersionsOnly;
    }
}

std::optional<std::string> MigrationHistory::listing() const
{
    return m_shape == Shape::Absent ? std::nullopt : std::optional(std::string(history::list));
}

std::optional<std::string> MigrationHistory::find(const Migration& migration) const
{
    if (m_shape == Shape::Complete) {
        std::string version =
            m_gate.value(std::string(history::find), {migration.name, migration.query, migration.version});
        if (!version.empty()) {
            return version;
        }
    }
    if (m_shape != Shape::Absent && !migration.version.empty() &&
        m_gate.value(std::string(history::hasVersion), {migration.version}) == "t") {
        throw ToolError(fmt::format("version {} is recorded already, with another name or text; see list_migrations",
                                    migration.version));
    }
    return std::nullopt;
}

std::string MigrationHistory::textFor(const Migration& migration) const
{
    if (migration.name.empty()) {
        throw ToolError("the migration's name is empty");
    }
    if (migration.version.find_first_not_of("0123456789") != std::string::npos) {
        throw ToolError("a version is digits only, as at the start of a migration file's name: 20260301100000");
    }
    std::string record;
    if (m_shape != Shape::Complete) {
        record = m_shape == Shape::Absent ? history::create : history::complete;
    }
    std::string_view now = m_shape == Shape::Absent ? history::firstVersion : history::nextVersion;
    now.remove_suffix(1);
    record += fmt::format(
        history::record,
        fmt::arg("version", migration.version.empty() ? std::string(now) : sql::quoteLiteral(migration.version)),
        fmt::arg("name", sql::quoteLiteral(migration.name)), fmt::arg("query", dollarQuoted(migration.query)));
    return withinSameTransaction(migration.query, record);
}

} // namespace countersign::mcp
