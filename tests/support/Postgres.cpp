#include "support/Postgres.h"

#include "os/Files.h"

#include <atomic>
#include <mutex>
#include <set>
#include <sstream>

namespace countersign::test {
namespace {

std::string corpusScript(const std::string& name)
{
    return os::readFile(sourcePath("tests/corpus") / name);
}

std::string migratorUrl(const std::string& database)
{
    return server().url("migrator", "migrator", database);
}

void createDatabase(const std::string& name, const std::string& original)
{
    postgres::Connection(server().superuserUrl())
        .query("CREATE DATABASE " + name + " OWNER migrator TEMPLATE " + original);
}

/// Makes each template when it is first needed.
std::string templateFor(Database::Content content)
{
    static std::mutex mutex;
    static std::set<std::string> made;
    const std::scoped_lock lock(mutex);

    std::string name = "template0";
    const auto extend = [&name](const std::string& script) {
        if (!made.contains(script)) {
            createDatabase(script, name);
            postgres::Connection(migratorUrl(script)).executeScript(corpusScript(script + ".sql"));
            made.insert(script);
        }
        name = script;
    };
    if (content != Database::Content::Empty) {
        extend("fixture");
    }
    if (content == Database::Content::FixtureAndHelpers) {
        extend("helpers");
    }
    return name;
}

std::string freshDatabaseName()
{
    static std::atomic<unsigned> count = 0;
    return "test_" + std::to_string(++count);
}

struct ServerWithRoles {
    ServerWithRoles() { postgres::Connection(server.superuserUrl()).executeScript(corpusScript("roles.sql")); }

    postgres::ScratchServer server{{.reach = postgres::ScratchServer::Reach::Loopback,
                                    .settings = {{"log_statement", "all"},
                                                 {"log_line_prefix", "[%d] %p %a: "},
                                                 {"autovacuum", "off"},
                                                 {"max_connections", "300"},
                                                 {"timezone", "UTC"}}}};
};

} // namespace

postgres::ScratchServer& server()
{
    static ServerWithRoles instance;
    return instance.server;
}

Database::Database(Content content)
    : m_name(freshDatabaseName())
{
    createDatabase(m_name, templateFor(content));
}

Database::~Database()
{
    try {
        postgres::Connection(server().superuserUrl()).query("DROP DATABASE " + m_name + " WITH (FORCE)");
    } catch (const std::exception&) {
        // The test has stopped the server or dropped the database. What is left goes with the server.
        return;
    }
}

std::string Database::url() const
{
    return migratorUrl(m_name);
}

std::string Database::superuserUrl() const
{
    return server().superuserUrl(m_name);
}

void Database::execute(std::string_view sql) const
{
    connect().executeScript(sql);
}

std::string Database::value(std::string_view sql) const
{
    return connect().executeScript(sql).rows.at(0).at(0).value_or("NULL");
}

std::string Database::log() const
{
    std::istringstream lines(server().log());
    const std::string prefix = '[' + m_name + ']';
    std::string entries;
    bool isOurs = false;
    for (std::string line; std::getline(lines, line);) {
        // An entry's further lines start with a tab.
        isOurs = line.starts_with('\t') ? isOurs : line.starts_with(prefix);
        if (isOurs) {
            entries += line + '\n';
        }
    }
    return entries;
}

} // namespace countersign::test
