#include "support/SupabaseProject.h"

#include "os/Files.h"
#include "postgres/Programs.h"
#include "support/Paths.h"

#include <fmt/format.h>

#include <atomic>
#include <cctype>
#include <set>

namespace countersign::test {
namespace {

constexpr int platformVersion = 17;
constexpr auto platformTables = R"({"postgres": ["auth.identities", "auth.mfa_factors", "auth.refresh_tokens",
    "auth.sessions", "auth.users", "realtime.messages", "storage.buckets", "storage.objects",
    "storage.s3_multipart_uploads"]})";
constexpr auto privilegedExtensions = "autoinc, bloom, dblink, earthdistance, http, insert_username, moddatetime, "
                                      "pg_cron, pg_graphql, pg_net, pg_stat_statements, pgrowlocks, postgres_fdw, "
                                      "refint, sslinfo, supabase_vault";

/// Where tests/run puts what it fetches.
std::filesystem::path programCache()
{
    if (os::isRoot()) {
        return "/var/cache";
    }
    if (const char* const cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0') {
        return cache;
    }
    const char* const home = std::getenv("HOME");
    return std::filesystem::path(home != nullptr ? home : "") / ".cache";
}

struct Platform {
    Platform()
    {
        const auto folder = sourcePath("tests/corpus/supabase");
        postgres::Connection cluster(server.superuserUrl());
        cluster.executeScript(os::readFile(folder / "roles.sql"));
        cluster.query("CREATE DATABASE new_project OWNER postgres");

        postgres::Connection project(server.superuserUrl("new_project"));
        using Listing = std::filesystem::directory_iterator;
        for (const auto& script : std::set<std::filesystem::path>(Listing(folder), Listing())) {
            if (std::isdigit(script.filename().native().front()) != 0) {
                project.executeScript(os::readFile(script));
            }
        }
    }

    postgres::ScratchServer server{{.reach = postgres::ScratchServer::Reach::Loopback,
                                    .settings = {{"log_statement", "all"},
                                                 {"autovacuum", "off"},
                                                 {"timezone", "UTC"},
                                                 {"supautils.policy_grants", platformTables},
                                                 {"supautils.drop_trigger_grants", platformTables},
                                                 {"supautils.privileged_extensions", privilegedExtensions}},
                                    .programs = SupabaseProject::programs(),
                                    .superuser = "supabase_admin"}};
};

} // namespace

SupabaseProject::SupabaseProject()
{
    static std::atomic<unsigned> count = 0;
    m_name = fmt::format("project_{}", ++count);
    postgres::Connection(server().superuserUrl())
        .query("CREATE DATABASE " + m_name + " OWNER postgres TEMPLATE new_project");
}

SupabaseProject::~SupabaseProject()
{
    try {
        postgres::Connection(server().superuserUrl()).query("DROP DATABASE " + m_name + " WITH (FORCE)");
    } catch (const std::exception&) {
        // The test has stopped the server. What is left goes with it.
        return;
    }
}

std::filesystem::path SupabaseProject::programs()
{
    for (const auto& prefix : {std::filesystem::path(fmt::format("/usr/lib/postgresql/{}", platformVersion)),
                               programCache() / fmt::format("countersign/postgresql-{}", platformVersion)}) {
        if (postgres::majorVersionIn(prefix / "bin") == platformVersion) {
            return prefix / "bin";
        }
    }
    throw std::runtime_error(fmt::format("PostgreSQL {} was not found. tests/run installs it", platformVersion));
}

postgres::ScratchServer& SupabaseProject::server()
{
    static Platform platform;
    return platform.server;
}

GateOptions SupabaseProject::withTwin(GateOptions options)
{
    options.hasTwin = true;
    options.targetToml += fmt::format("\npostgres_bin = \"{}\"", programs().string());
    return options;
}

std::string SupabaseProject::url() const
{
    return server().url("postgres", "postgres", m_name);
}

std::string SupabaseProject::superuserUrl() const
{
    return server().superuserUrl(m_name);
}

void SupabaseProject::execute(std::string_view sql) const
{
    connect().executeScript(sql);
}

std::string SupabaseProject::value(std::string_view sql) const
{
    return connect().executeScript(sql).rows.at(0).at(0).value_or("NULL");
}

} // namespace countersign::test
