#include "twin/Restore.h"

#include "embedded/twin.h"
#include "sql/Quoting.h"
#include "twin/Dump.h"
#include "twin/Extensions.h"
#include "twin/Tokens.h"

#include <fmt/format.h>

namespace countersign::twin {
namespace {

bool changesOwner(Tokens tokens)
{
    return tokens.size() > 3 && tokens.front().is("alter") && startsWith(tokens.last(3), "owner to");
}

bool isGrant(Tokens tokens)
{
    return startsWithAny(tokens, {"grant", "revoke"});
}

/// Such a grant could open pg_read_file or pg_authid to a rehearsal.
bool grantsWhatIsBuiltIn(Tokens tokens)
{
    const auto object = after(tokens, "on");
    return tokens.front().is("grant") && object.size() > 1 &&
           (object[1].value() == "pg_catalog" || object[1].value() == "pg_toast");
}

bool isForeign(Tokens tokens)
{
    return startsWithAny(tokens, {"create foreign", "create server", "create user mapping"});
}

/// It only adds to an object, so its failure says nothing new where the object is missing.
bool isAccessory(Tokens tokens)
{
    return isGrant(tokens) || changesOwner(tokens) || startsWith(tokens, "comment");
}

class Restorer {
public:
    Restorer(const Blueprint& blueprint, Cluster& cluster, const std::string& database)
        : m_blueprint(blueprint)
        , m_cluster(cluster)
        , m_login(cluster.createLogin())
        , m_superuser(cluster.connectAsSuperuser(database))
        , m_confined(cluster.connect(m_login, database))
        , m_restored{blueprint.leftOut}
    {
    }

    Restored run(const std::stop_token& stop)
    {
        const std::stop_callback cancel(stop, [this] {
            m_superuser.cancel();
            m_confined.cancel();
        });
        m_confined.query("SET statement_timeout = '1min'");
        m_superuser.query("SET search_path = pg_catalog, pg_temp");
        if (!m_blueprint.hasPublicSchema) {
            m_superuser.query("DROP SCHEMA public");
        }
        auto statements = splitDump(m_blueprint.dump);
        std::ranges::stable_partition(statements, [](const DumpStatement& statement) {
            return !startsWithAny(statement.tokens, {"create event trigger", "alter event trigger"});
        });
        for (const auto& statement : statements) {
            if (stop.stop_requested()) {
                throw std::runtime_error("it was stopped");
            }
            attempt(statement);
        }
        finish();
        return std::move(m_restored);
    }

private:
    void attempt(const DumpStatement& statement)
    {
        try {
            dispatch(statement);
        } catch (const postgres::QueryError& error) {
            if (!isAccessory(statement.tokens)) {
                remember(statement, error.what());
            }
        }
    }

    void dispatch(const DumpStatement& statement)
    {
        const Tokens tokens = statement.tokens;
        if (isForeign(tokens)) {
            remember(statement, "foreign servers and their tables are not copied");
        } else if (grantsWhatIsBuiltIn(tokens)) {
            remember(statement, "grants on what is built in are not copied");
        } else if (startsWith(tokens, "create extension if not exists")) {
            createExtension(statement, after(tokens, "exists").front().value());
        } else if (startsWithAny(tokens, {"create event trigger", "alter event trigger"})) {
            restoreEventTrigger(statement);
        } else if (isAccessory(tokens) ||
                   startsWithAny(tokens, {"alter default privileges", "create publication", "set session authorization",
                                          "reset session authorization"})) {
            m_superuser.query(statement.text);
        } else if (startsWithAny(tokens, {"set", "select pg_catalog . set_config"})) {
            applySetting(statement);
        } else {
            m_confined.query(statement.text);
        }
    }

    void applySetting(const DumpStatement& statement)
    {
        if (!startsWithAny(statement.tokens, {"set statement_timeout", "set client_min_messages"})) {
            m_confined.query(statement.text);
        }
        if (startsWith(statement.tokens, "set standard_conforming_strings")) {
            m_superuser.query(statement.text);
        }
    }

    void createExtension(const DumpStatement& statement, const std::string& name)
    {
        const auto& standIns = m_blueprint.platform.standIns;
        if (const auto standIn = standIns.find(name); standIn != standIns.end()) {
            createStandIn(name, standIn->second);
        } else if (const auto obstacle = obstacleTo(standingOf(name, m_cluster))) {
            remember(statement, *obstacle);
            return;
        } else {
            m_superuser.query(statement.text);
        }
        if (const auto known = m_blueprint.extensions.find(name); known != m_blueprint.extensions.end()) {
            m_superuser.query(embedded::twin::extensionOwner, {name, known->second.owner});
        }
    }

    void createStandIn(const std::string& name, const Platform::StandIn& standIn)
    {
        m_superuser.query(embedded::twin::emptyExtension, {name, standIn.version, standIn.schema});
        for (const auto& statement : splitDump(standIn.script)) {
            const bool evaluatesNothing =
                isAccessory(statement.tokens) || startsWith(statement.tokens, "alter extension");
            try {
                (evaluatesNothing ? m_superuser : m_confined).query(statement.text);
            } catch (const postgres::QueryError&) {
                // The member stays missing, and so does what is built on it.
                continue;
            }
        }
        std::erase_if(m_restored.missing, [&](const Missing& unreadable) {
            return standIn.answerers.contains(unreadable.schema + '.' + unreadable.name);
        });
        m_restored.missing.push_back({.kind = "EXTENSION",
                                      .name = name,
                                      .reason = "it has only a stand-in, which does nothing",
                                      .hasStandIn = true,
                                      .handOvers = standIn.handOvers,
                                      .answerers = standIn.answerers});
    }

    /// None is enabled ALWAYS or for REPLICA, so none fires for the superuser.
    void restoreEventTrigger(const DumpStatement& statement)
    {
        if (m_blueprint.platform.eventTriggers.contains(after(statement.tokens, "trigger").front().value())) {
            return;
        }
        if (statement.tokens.front().is("create") || statement.tokens.back().is("disable")) {
            m_superuser.query(statement.text);
            m_restored.hasEventTriggers = true;
        }
    }

    void remember(const DumpStatement& statement, std::string reason)
    {
        Missing missing = statement.label;
        missing.reason = std::move(reason);
        missing.uses = qualifiedNamesIn(statement.tokens);
        if (missing.kind == "EXTENSION" && m_blueprint.extensions.contains(missing.name)) {
            missing.provides = m_blueprint.extensions.at(missing.name).members;
        }
        const auto& known = m_restored.missing;
        if (known.empty() || std::tie(known.back().kind, known.back().schema, known.back().name) !=
                                 std::tie(missing.kind, missing.schema, missing.name)) {
            m_restored.missing.push_back(std::move(missing));
        }
    }

    void finish()
    {
        m_superuser.query(embedded::twin::disarm);
        m_superuser.query(embedded::twin::maskWebhooks);
        // The login is about to go. What it still owns has an owner that could not be set.
        m_superuser.query(fmt::format("REASSIGN OWNED BY {} TO {}", m_login.name, everyoneRole));
        m_superuser.query("DROP OWNED BY " + m_login.name);
        if (m_restored.hasEventTriggers) {
            m_superuser.executeScript(embedded::twin::extensionGuard);
        }
        if (const auto& grants = m_blueprint.platform.tableGrants; !grants.empty()) {
            m_superuser.executeScript(fmt::format("{0}; ALTER FUNCTION {1} SET countersign_twin.table_grants = {2}; "
                                                  "ALTER FUNCTION {1} OWNER TO {3}",
                                                  embedded::twin::lending, "pg_catalog.countersign_twin_lend",
                                                  sql::quoteLiteral(grants), lenderRole));
        }
    }

    const Blueprint& m_blueprint;
    Cluster& m_cluster;
    Login m_login;
    postgres::Connection m_superuser;
    postgres::Connection m_confined;
    Restored m_restored;
};

} // namespace

Restored restore(const Blueprint& blueprint, Cluster& cluster, const std::string& database, const std::stop_token& stop)
{
    return Restorer(blueprint, cluster, database).run(stop);
}

} // namespace countersign::twin
