#include "twin/CloneParts.h"

#include "embedded/twin.h"
#include "sql/Parser.h"
#include "sql/Quoting.h"
#include "twin/Diagnosis.h"
#include "twin/Extensions.h"
#include "twin/RoleChanges.h"

#include <fmt/format.h>

namespace countersign::twin {
namespace {

std::map<std::string, std::string> settingsOf(const CloneRequest& request)
{
    auto settings = request.settings;
    for (const auto& schema : request.searchPath) {
        auto& path = settings["search_path"];
        path += (path.empty() ? "" : ", ") + sql::quoteIdentifier(schema);
    }
    return settings;
}

std::optional<std::string> whyNotRehearsed(Tokens tokens)
{
    const bool isDefinition = startsWithAny(tokens, {"create", "alter", "drop"});
    if (isDefinition && startsWithAny(tokens.subspan(1), {"system", "database", "tablespace", "subscription"})) {
        return "it reaches beyond the database, so it is not rehearsed";
    }
    const auto isStream = [](const sql::Token& token) { return token.is("stdin") || token.is("stdout"); };
    if (startsWith(tokens, "copy") && std::ranges::any_of(tokens, isStream)) {
        return "a COPY to or from the client is not rehearsed";
    }
    return std::nullopt;
}

/// The same effects, with no rows to fill the gate's memory.
std::string withoutRows(const std::string& sql, Tokens tokens)
{
    if (startsWith(tokens, "fetch")) {
        return "MOVE " + sql.substr(tokens.front().end());
    }
    const bool mayReturnRows = startsWithAny(
        tokens, {"select", "with", "values", "table", "(", "insert", "update", "delete", "merge", "execute"});
    return mayReturnRows ? "EXPLAIN (ANALYZE, TIMING off) " + sql : sql;
}

} // namespace

Copy::Copy(Template& source)
    : m_cluster(source.cluster())
    , m_name(source.takeCopy())
{
}

Copy::~Copy()
{
    try {
        m_cluster.dropDatabase(m_name);
    } catch (const std::exception&) {
        m_cluster.spoil();
    }
}

Clone::Parts::Parts(std::shared_ptr<Turn> turn, CloneRequest request, Watchdog::Limits limits)
    : m_turn(std::move(turn))
    , m_request(std::move(request))
    , m_copy(m_turn->source())
    , m_login(createLogin())
    , m_watchdog(cluster(), m_copy.name(), std::move(limits))
    , m_connection(connect())
    , m_processId(m_connection.processId())
{
}

Login Clone::Parts::createLogin() const
{
    auto login = cluster().createLogin();
    // As a default, so that RESET ROLE comes back to it.
    cluster().query(fmt::format("ALTER ROLE {} SET role = {}", login.name, sql::quoteLiteral(m_request.role)));
    return login;
}

postgres::Connection Clone::Parts::connect() const
{
    auto connection = cluster().connect(m_login, m_copy.name());
    if (const auto reason = m_watchdog.reason()) {
        throw postgres::ConnectionError(*reason);
    }
    limitMemoryOf(connection.processId());
    adoptSettings(connection, settingsOf(m_request));
    return connection;
}

Outcome Clone::Parts::apply(const std::string& sql)
{
    const auto tokens = sql::scan(sql);
    const auto& missing = m_turn->source().restored().missing;
    if (auto why = whyNotRehearsed(tokens)) {
        return cannotTell(std::move(*why));
    }
    const bool mayChange = !startsWithAny(tokens, {"begin", "start", "commit", "set"});
    try {
        if (auto outcome = applyOnBehalf(sql, tokens)) {
            return std::move(*outcome);
        }
        m_isChanged = m_isChanged || mayChange;
        m_connection.query(withoutRows(sql, tokens));
        if (const auto asked = mayChange ? takeAskedStandIn() : std::nullopt) {
            return cannotTell(fmt::format("it depends on {}, for which the twin has only a stand-in", *asked));
        }
    } catch (const postgres::QueryError& error) {
        return diagnose(error, sql, missing, withheldFromRole());
    }
    const auto* const lack = missingBehind(sql, missing);
    return lack == nullptr ? Outcome() : cannotTell("the twin lacks " + lack->describe());
}

std::set<std::string> Clone::Parts::withheldFromRole() const
{
    const auto powers = m_turn->withheld().find(m_request.role);
    return powers == m_turn->withheld().end() ? std::set<std::string>() : powers->second;
}

/// The extension whose stand-in has been asked for an answer since the last call.
std::optional<std::string> Clone::Parts::takeAskedStandIn()
{
    if (platform().standIns.empty()) {
        return std::nullopt;
    }
    const auto answer =
        m_connection.query("SELECT pg_catalog.current_setting($1, true), pg_catalog.set_config($1, '', false)",
                           {std::string(askedStandInSetting)});
    const auto& asked = answer.rows.at(0)[0];
    return asked == "" ? std::nullopt : asked;
}

std::optional<Outcome> Clone::Parts::applyOnBehalf(const std::string& sql, Tokens tokens)
{
    if (!startsWithAny(tokens, {"create", "alter", "drop", "grant", "revoke"})) {
        return std::nullopt;
    }
    const auto script = sql::parseOne(sql);
    if (!script) {
        return std::nullopt;
    }
    const auto statement = script->statements().front().tree();
    if (statement.is("CreateExtensionStmt")) {
        return createExtension(statement);
    }
    return applyRoleChange(statement,
                           {cluster(), m_connection, m_turn->source().blueprint().majorVersion, m_turn->withheld()});
}

/// No value where the rehearsal can run the statement itself.
std::optional<Outcome> Clone::Parts::createExtension(sql::Node statement)
{
    const std::string name(statement["extname"].text());
    const bool hasEventTriggers = m_turn->source().restored().hasEventTriggers;
    if (statement["if_not_exists"].flag() && !hasEventTriggers &&
        !m_connection.query("SELECT FROM pg_catalog.pg_extension WHERE extname = $1", {name}).rows.empty()) {
        return Outcome();
    }
    if (platform().standIns.contains(name) || platform().absentStandIns.contains(name)) {
        return cannotTell(fmt::format("the twin can only stand in for {}, and only once the target has it", name));
    }
    const auto standing = standingOf(name, cluster());
    if (const auto obstacle = obstacleTo(standing)) {
        return cannotTell("the twin lacks " +
                          Missing{.kind = "EXTENSION", .name = name, .reason = *obstacle}.describe());
    }
    const auto& privileged = platform().privilegedExtensions;
    if (standing == ExtensionStanding::Allowed && privileged && !privileged->contains(name) &&
        !withheldFromRole().contains("SUPERUSER")) {
        return std::nullopt;
    }
    const bool needsSuperuser = standing == ExtensionStanding::Allowed || hasEventTriggers;
    if (!needsSuperuser || m_isChanged) {
        return std::nullopt;
    }

    auto command = fmt::format("CREATE EXTENSION {} {}", statement["if_not_exists"].flag() ? "IF NOT EXISTS" : "",
                               sql::quoteIdentifier(name));
    for (const auto option : statement["options"]) {
        const auto key = option["defname"].text();
        command += key == "cascade" ? " CASCADE"
                                    : fmt::format(" {} {}", key == "schema" ? "SCHEMA" : "VERSION",
                                                  sql::quoteIdentifier(option["arg"].text()));
    }
    const auto schema = m_connection.query("SELECT current_schema").rows.at(0)[0];
    auto superuser = cluster().connectAsSuperuser(m_copy.name());
    // The rehearsal's open transaction may hold a lock, and waits for this call.
    superuser.executeScript(fmt::format("SET lock_timeout = '2s'; SET search_path = {}; {}; "
                                        "SET search_path = pg_catalog, pg_temp; {}",
                                        sql::quoteLiteral(schema.value_or("")), command, embedded::twin::disarm));
    superuser.query(embedded::twin::extensionOwner, {name, m_request.role});
    return Outcome();
}

} // namespace countersign::twin
