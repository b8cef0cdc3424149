#include "twin/Cluster.h"

#include "embedded/twin.h"
#include "os/Random.h"
#include "postgres/Url.h"
#include "sql/Quoting.h"

#include <fmt/format.h>

namespace countersign::twin {
namespace {

std::map<std::string, std::string> serverSettings()
{
    return {{"autovacuum", "off"},
            {"jit", "off"},
            {"synchronous_commit", "off"},
            {"wal_level", "minimal"},
            {"max_wal_senders", "0"},
            {"max_wal_size", "64MB"},
            {"min_wal_size", "32MB"},
            {"max_connections", "40"},
            {"max_locks_per_transaction", "2048"},
            {"max_parallel_workers", "0"},
            // The log would keep agents' statements, and give them a way to fill the disk.
            {"log_min_messages", "fatal"},
            {"log_min_error_statement", "panic"},
            {"client_min_messages", "error"}};
}

} // namespace

std::string freshName()
{
    return std::string(ownRolePrefix) + os::randomHex(8);
}

Cluster::Cluster(const std::filesystem::path& stateDir, const std::filesystem::path& programs,
                 const std::stop_token& stop)
    : m_programs(programs)
    , m_home(stateDir)
    , m_server({.settings = serverSettings(),
                .programs = programs,
                .parent = m_home.path(),
                .superuser = std::string(ownRolePrefix) + "superuser",
                .stop = stop})
    , m_superuser(connectAsSuperuser())
{
    execute("SET lock_timeout = '5s'; REVOKE ALL ON DATABASE postgres, template1 FROM public");
    execute(fmt::format("CREATE ROLE {0}; GRANT SET ON PARAMETER session_replication_role TO {0}", everyoneRole));
}

postgres::Result Cluster::query(std::string_view sql, const std::vector<postgres::Value>& parameters)
{
    const std::lock_guard lock(m_mutex);
    return m_superuser.query(sql, parameters);
}

void Cluster::execute(std::string_view script)
{
    const std::lock_guard lock(m_mutex);
    m_superuser.executeScript(script);
}

postgres::Connection Cluster::connectAsSuperuser(const std::string& database) const
{
    return postgres::Connection(postgres::withOptions(
        m_server.superuserUrl(database), {{"options", "-c session_replication_role=replica"}, {"sslmode", "disable"}}));
}

std::string Cluster::url(const Login& login, const std::string& database) const
{
    return m_server.url(login.name, login.password, database);
}

postgres::Connection Cluster::connect(const Login& login, const std::string& database) const
{
    return postgres::Connection(url(login, database));
}

void Cluster::reset(const Blueprint& blueprint)
{
    for (const auto& row :
         query("SELECT datname FROM pg_database WHERE datname NOT IN ('postgres', 'template0', 'template1')").rows) {
        dropDatabase(*row[0]);
    }
    for (const auto& row : query("SELECT rolname FROM pg_roles WHERE NOT rolsuper AND rolname !~ '^pg_'").rows) {
        if (*row[0] != everyoneRole) {
            query("DROP ROLE " + sql::quoteIdentifier(*row[0]));
        }
    }
    createRoles(blueprint);
    execute(embedded::twin::saveRoles);
}

void Cluster::createRoles(const Blueprint& blueprint)
{
    for (const auto& role : blueprint.roles) {
        query(fmt::format("CREATE ROLE {} {} ROLE {}", sql::quoteIdentifier(role.name), role.attributes, everyoneRole));
    }
    for (const auto& membership : blueprint.memberships) {
        query(fmt::format("GRANT {} TO {} {}", sql::quoteIdentifier(membership.role),
                          sql::quoteIdentifier(membership.member), membership.options));
    }
    for (const auto& role : blueprint.roles) {
        const auto powers = blueprint.withheld.find(role.name);
        if (powers != blueprint.withheld.end() && powers->second.contains("SUPERUSER")) {
            standInForSuperuser(role.name, blueprint);
        }
    }
    query(fmt::format("CREATE ROLE {} NOINHERIT", lenderRole));
    for (const auto& owner : blueprint.platform.grantedOwners) {
        query(fmt::format("GRANT {} TO {} WITH ADMIN OPTION", sql::quoteIdentifier(owner), lenderRole));
    }
}

void Cluster::standInForSuperuser(const std::string& superuser, const Blueprint& blueprint)
{
    const auto reach = std::string(reachRolePrefix) + os::randomHex(4);
    query(fmt::format("CREATE ROLE {} ROLE {}", reach, sql::quoteIdentifier(superuser)));
    for (const auto& role : blueprint.roles) {
        // Memberships cannot form a circle.
        if (query("SELECT pg_has_role($1::name, $2::name, 'member')", {role.name, reach}).rows.at(0)[0] == "f") {
            query(fmt::format("GRANT {} TO {}", sql::quoteIdentifier(role.name), reach));
        }
    }
}

Login Cluster::createLogin()
{
    Login login{freshName(), os::randomHex(16)};
    query(fmt::format("CREATE ROLE {} LOGIN BYPASSRLS PASSWORD '{}' IN ROLE {}", login.name, login.password,
                      everyoneRole));
    return login;
}

void Cluster::restoreRoles()
{
    execute(embedded::twin::restoreRoles);
}

void Cluster::dropDatabase(const std::string& name)
{
    query(fmt::format("DROP DATABASE {} WITH (FORCE)", sql::quoteIdentifier(name)));
}

void Cluster::shutDown()
{
    spoil();
    std::call_once(m_shutDown, [this] { m_server.stop(); });
}

bool Cluster::isSound()
{
    try {
        query("SELECT");
    } catch (const std::runtime_error&) {
        spoil();
    }
    return !m_isSpoiled;
}

} // namespace countersign::twin
