#include "hosting/Role.h"

#include "postgres/Connection.h"
#include "postgres/Url.h"

namespace countersign::hosting {
namespace {

constexpr std::string_view powersQuery = R"(
SELECT power, r.rolname
FROM pg_catalog.pg_roles r,
     LATERAL (VALUES ('SUPERUSER', r.rolsuper), ('CREATEROLE', r.rolcreaterole), ('CREATEDB', r.rolcreatedb),
                     ('REPLICATION', r.rolreplication), ('BYPASSRLS', r.rolbypassrls),
                     (r.rolname::text, r.rolname IN ('pg_execute_server_program', 'pg_read_server_files',
                                                     'pg_write_server_files'))) AS p (power, held)
WHERE held AND pg_catalog.pg_has_role(session_user, r.oid, 'MEMBER')
ORDER BY r.rolname <> session_user, r.rolname)";

/// The first version that tells how a session was authenticated.
constexpr int versionWithSystemUser = 160000;

} // namespace

std::map<std::string, std::string> powersOfLogin(postgres::Backend& backend)
{
    std::map<std::string, std::string> powers;
    for (const auto& row : backend.query(powersQuery).rows) {
        powers.try_emplace(*row[0], *row[1]);
    }
    if (const auto superuser = powers.find("SUPERUSER"); superuser != powers.end()) {
        return {*superuser};
    }
    return powers;
}

bool hasSupabaseRoles(postgres::Backend& backend)
{
    return !backend.query("SELECT FROM pg_catalog.pg_roles WHERE rolname = 'supabase_admin'").rows.empty();
}

std::optional<bool> admitsAnyone(std::string_view url, std::string_view applicationName)
{
    // libpq takes an empty path to mean the usual file.
    const std::string noFile = "/nonexistent/countersign";
    try {
        postgres::Connection stranger(
            postgres::withOptions(url, {{"password", ""}, {"passfile", noFile}, {"sslcert", noFile}}), applicationName);
        if (stranger.serverVersion() >= versionWithSystemUser) {
            return !stranger.query("SELECT system_user").rows.at(0).at(0);
        }
        // On a Unix socket, peer authentication looks just like none.
        return postgres::locate(url).host.starts_with('/') ? std::nullopt : std::optional(true);
    } catch (const std::runtime_error& error) {
        const std::string_view cause = error.what();
        const bool isRefused = cause.find("no password supplied") != std::string_view::npos ||
                               cause.find("client certificate") != std::string_view::npos;
        return isRefused ? std::optional(false) : std::nullopt;
    }
}

} // namespace countersign::hosting
