#include "twin/Template.h"

#include "sql/Quoting.h"

#include <fmt/format.h>

namespace countersign::twin {

Template::Template(Cluster& cluster, Blueprint blueprint, const std::stop_token& stop)
    : m_cluster(cluster)
    , m_blueprint(std::move(blueprint))
{
    m_cluster.reset(m_blueprint);
    createDatabase();
    m_restored = restore(m_blueprint, m_cluster, m_database, stop);
    m_blueprint.dump = std::string();
    // A rehearsal can act as the target's owner, who could otherwise alter this database from within a clone.
    m_cluster.execute(fmt::format(
        "ALTER DATABASE {0} OWNER TO CURRENT_USER; ALTER DATABASE {0} ALLOW_CONNECTIONS false", m_database));
    m_cluster.restoreRoles();
    startCopy();
}

std::string Template::takeCopy()
{
    auto spare = std::move(m_spare);
    spare.wait();
    startCopy();
    auto name = spare.get();

    auto script = fmt::format("ALTER DATABASE {0} OWNER TO {1}; REVOKE ALL ON DATABASE {0} FROM public, {1}; "
                              "GRANT CONNECT ON DATABASE {0} TO {2};",
                              name, sql::quoteIdentifier(m_blueprint.databaseOwner), everyoneRole);
    for (const auto& grant : m_blueprint.databaseGrants) {
        script += fmt::format("GRANT {} ON DATABASE {} TO {};", grant.privilege, name, grant.grantee);
    }
    m_cluster.execute(script);
    return name;
}

void Template::createDatabase()
{
    for (const auto& locale : m_blueprint.locales) {
        try {
            m_cluster.query(fmt::format("CREATE DATABASE {} TEMPLATE template0 OWNER {} {}", m_database,
                                        sql::quoteIdentifier(m_blueprint.databaseOwner), locale));
            return;
        } catch (const postgres::QueryError&) {
            if (&locale == &m_blueprint.locales.back()) {
                throw;
            }
        }
    }
}

void Template::startCopy()
{
    m_spare = std::async(std::launch::async, [this] {
        auto name = freshName();
        m_cluster.connectAsSuperuser().query(
            fmt::format("CREATE DATABASE {} TEMPLATE {} STRATEGY file_copy", name, m_database));
        return name;
    });
}

} // namespace countersign::twin
