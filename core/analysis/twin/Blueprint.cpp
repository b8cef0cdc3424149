#include "twin/Blueprint.h"

#include "catalog/Loader.h"
#include "embedded/twin.h"
#include "hosting/Pooler.h"
#include "postgres/Programs.h"
#include "postgres/Url.h"
#include "sql/Quoting.h"
#include "twin/Dump.h"

#include <fmt/format.h>

namespace countersign::twin {
namespace {

std::filesystem::path findPrograms(const Options& options, int majorVersion)
{
    const auto remedy =
        fmt::format("Install the package postgresql-{0}, from apt.postgresql.org if the system has none, or set "
                    "postgres_bin to the folder that holds initdb, postgres and pg_dump of PostgreSQL {0}",
                    majorVersion);
    std::filesystem::path folder = options.programs;
    try {
        folder = folder.empty() ? postgres::programFolder(majorVersion) : folder;
    } catch (const std::runtime_error&) {
        throw std::runtime_error("PostgreSQL's server programs were not found. " + remedy);
    }
    if (postgres::majorVersionIn(folder) != majorVersion) {
        throw std::runtime_error(fmt::format("{} does not hold the programs of the target's version, PostgreSQL {}. {}",
                                             folder.string(), majorVersion, remedy));
    }
    return folder;
}

/// `database` is a row of database.sql. The target's own locale may not be installed here.
std::vector<std::string> localeChoices(const postgres::Row& database)
{
    const auto choice = [&](const std::string& collate, const std::string& type, const std::string& provider) {
        return fmt::format("ENCODING {} LC_COLLATE {} LC_CTYPE {} {}", sql::quoteLiteral(*database[2]),
                           sql::quoteLiteral(collate), sql::quoteLiteral(type), provider);
    };
    const auto icu = [](const std::string& name) {
        return "LOCALE_PROVIDER icu ICU_LOCALE " + sql::quoteLiteral(name);
    };
    const std::string& collate = *database[3];
    std::string provider;
    if (database[5] == "i") {
        provider = icu(*database[6]);
    } else if (database[5] == "b") {
        provider = "LOCALE_PROVIDER builtin BUILTIN_LOCALE " + sql::quoteLiteral(*database[6]);
    }
    const auto comparable = provider.empty() ? icu(collate.substr(0, collate.find('.'))) : provider;
    return {choice(collate, *database[4], provider), choice("C.UTF-8", "C.UTF-8", comparable),
            choice("C", "C", comparable), choice("C", "C", "")};
}

void readDatabase(postgres::Backend& target, Blueprint& blueprint)
{
    const auto database = target.query(embedded::twin::database).rows.at(0);
    blueprint.login = *database[0];
    blueprint.databaseOwner = *database[1];
    blueprint.locales = localeChoices(database);
    blueprint.hasPublicSchema = database[7] == "t";
    for (const auto& row : target.query(embedded::twin::databaseGrants).rows) {
        blueprint.databaseGrants.push_back({*row[0], *row[1]});
    }
}

void readRoles(postgres::Backend& target, Blueprint& blueprint)
{
    for (const auto& row : target.query(embedded::twin::roles).rows) {
        blueprint.roles.push_back({*row[0], *row[1]});
        for (std::size_t column = 2; column < row.size(); ++column) {
            if (row[column]) {
                blueprint.withheld[*row[0]].insert(*row[column]);
            }
        }
    }
    for (const auto& row : target.query(embedded::twin::memberships).rows) {
        if (row[0]->starts_with("pg_")) {
            blueprint.withheld[*row[1]].insert(*row[0]);
        } else {
            blueprint.memberships.push_back({*row[0], *row[1], *row[2]});
        }
    }
}

void readObjects(postgres::Backend& target, Blueprint& blueprint)
{
    for (const auto& row : target.query(embedded::twin::extensions).rows) {
        auto& extension = blueprint.extensions[*row[0]];
        extension.owner = *row[1];
        if (row[2]) {
            extension.members.insert(*row[2]);
        }
    }
    for (const auto& row : target.query(embedded::twin::types).rows) {
        blueprint.typeNames.emplace(static_cast<postgres::Oid>(std::stoul(*row[0])), *row[1]);
    }
    for (const auto& row : target.query(embedded::twin::leftOut).rows) {
        blueprint.leftOut.push_back({.kind = *row[0], .schema = *row[1], .name = *row[2], .reason = *row[3]});
    }
}

} // namespace

std::optional<Blueprint> readBlueprint(const Options& options, const std::string& known, const std::stop_token& stop)
{
    Blueprint blueprint;
    {
        // Nothing interrupts an attempt to connect, so it is kept short.
        const auto url = postgres::withOptions(options.targetUrl, {{"connect_timeout", "3"}});
        postgres::Connection target(url, options.applicationName);
        const std::stop_callback cancel(stop, [&] { target.cancel(); });
        // pg_dump would leave its settings on a transaction pooler's backends. The trial takes a second connection,
        // so it is not repeated once there is a twin.
        if (known.empty()) {
            hosting::examineRoute(target, url);
        }
        target.executeScript("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL statement_timeout = '30s'; "
                             "SET LOCAL search_path = ''; SET LOCAL standard_conforming_strings = on");
        blueprint.fingerprint = catalog::fingerprint(target);
        if (blueprint.fingerprint == known) {
            target.query("ROLLBACK");
            return std::nullopt;
        }
        blueprint.majorVersion = target.serverVersion() / 10'000;
        readDatabase(target, blueprint);
        readRoles(target, blueprint);
        readObjects(target, blueprint);
        blueprint.platform = readPlatform(target);
        target.query("ROLLBACK");
    }
    blueprint.programs = findPrograms(options, blueprint.majorVersion);
    blueprint.dump = dumpSchema(options, blueprint.programs, blueprint.leftOut, stop);
    return blueprint;
}

} // namespace countersign::twin
