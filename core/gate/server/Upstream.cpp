#include "server/Upstream.h"

#include "postgres/Backend.h"
#include "postgres/Url.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <libpq-fe.h>

#include <fcntl.h>

#include <algorithm>
#include <array>

namespace countersign::server {
namespace {

/// The first version that reports all that the walls rely on, and the first that they were tested against.
constexpr int oldestServerVersion = 150000;

/// libpq keeps what the server reported, but has no way to list it.
constexpr std::array reportedParameters = {"application_name",
                                           "client_encoding",
                                           "DateStyle",
                                           "default_transaction_read_only",
                                           "in_hot_standby",
                                           "integer_datetimes",
                                           "IntervalStyle",
                                           "is_superuser",
                                           "scram_iterations",
                                           "search_path",
                                           "server_encoding",
                                           "server_version",
                                           "session_authorization",
                                           "standard_conforming_strings",
                                           "TimeZone"};

PGconn* connectAs(const std::string& url, const session::Identity& identity)
{
    auto options = postgres::parseUrl(url);
    options.try_emplace("connect_timeout", "10");
    options["application_name"] = identity.application;
    // GSSAPI encryption happens inside libpq, where the gate's own reads and writes would pass it by.
    options["gssencmode"] = "disable";
    auto settings = identity.settings;
    std::erase_if(settings, [&](const auto& setting) {
        const bool isEncoding = setting.first == "client_encoding";
        if (isEncoding) {
            options[setting.first] = setting.second;
        }
        return isEncoding;
    });
    if (!settings.empty()) {
        options["options"] += ' ' + wire::formatOptions(settings);
    }

    std::vector<const char*> keywords;
    std::vector<const char*> values;
    for (const auto& [keyword, value] : options) {
        keywords.push_back(keyword.c_str());
        values.push_back(value.c_str());
    }
    keywords.push_back(nullptr);
    values.push_back(nullptr);
    return PQconnectdbParams(keywords.data(), values.data(), 0);
}

[[noreturn]] void throwLastError(const PGconn* connection)
{
    const std::string cause = PQerrorMessage(connection);
    throw postgres::ConnectionError(cause.substr(0, cause.find('\n')));
}

using UpstreamResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

UpstreamResult runOn(PGconn* connection, const std::string& sql, const std::vector<const char*>& values = {})
{
    UpstreamResult result(PQexecParams(connection, sql.c_str(), static_cast<int>(values.size()), nullptr, values.data(),
                                       nullptr, nullptr, 0),
                          PQclear);
    if (const auto status = PQresultStatus(result.get()); status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        throwLastError(connection);
    }
    return result;
}

/// A pooler refuses or drops start-up options, and its backend has served others before.
void startAfresh(PGconn* connection, const session::Identity& identity)
{
    runOn(connection, "DISCARD ALL");
    auto settings = identity.settings;
    settings.emplace_back("application_name", identity.application);
    // The values in a start-up packet are not converted from the client's encoding.
    std::ranges::stable_partition(settings, [](const auto& setting) { return setting.first != "client_encoding"; });
    for (const auto& [name, value] : settings) {
        runOn(connection, "SELECT pg_catalog.set_config($1, $2, false)", {name.c_str(), value.c_str()});
    }
}

session::ServerParameters reportedBy(const PGconn* connection)
{
    session::ServerParameters parameters;
    for (const char* name : reportedParameters) {
        if (const char* value = PQparameterStatus(connection, name)) {
            parameters.emplace(name, value);
        }
    }
    return parameters;
}

/// A pooler greets with what some earlier backend reported, and the walls must go by what this one has.
session::ServerParameters askedOf(PGconn* connection)
{
    auto parameters = reportedBy(connection);
    std::vector<std::string> calls;
    std::vector<const char*> names;
    for (const char* name : reportedParameters) {
        // Most versions would not report a later change of it.
        if (std::string_view(name) != "search_path" || parameters.contains(name)) {
            names.push_back(name);
            calls.push_back(fmt::format("pg_catalog.current_setting(${}, true)", names.size()));
        }
    }
    const auto result = runOn(connection, fmt::format("SELECT {}", fmt::join(calls, ", ")), names);
    for (int column = 0; const char* name : names) {
        if (PQgetisnull(result.get(), 0, column) == 0) {
            parameters.insert_or_assign(name, PQgetvalue(result.get(), 0, column));
        }
        ++column;
    }
    return parameters;
}

} // namespace

Upstream::Upstream(const std::string& url, const session::Identity& identity, hosting::Route route,
                   ConnectionBudget::Place place)
    : m_place(std::move(place))
    , m_connection(connectAs(url, route == hosting::Route::Direct ? identity : session::Identity()), PQfinish)
{
    if (PQstatus(m_connection.get()) != CONNECTION_OK) {
        throwLastError(m_connection.get());
    }
    if (PQserverVersion(m_connection.get()) < oldestServerVersion) {
        throw postgres::ConnectionError("the gate needs PostgreSQL 15 or later");
    }
    if (route == hosting::Route::Direct) {
        m_parameters = reportedBy(m_connection.get());
    } else {
        startAfresh(m_connection.get(), identity);
        m_parameters = askedOf(m_connection.get());
    }
}

int Upstream::duplicateSocket() const
{
    const int socket = fcntl(PQsocket(m_connection.get()), F_DUPFD_CLOEXEC, 0);
    if (socket < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot take over the connection to the target");
    }
    return socket;
}

ssl_st* Upstream::tls() const
{
    return static_cast<ssl_st*>(PQsslStruct(m_connection.get(), "OpenSSL"));
}

int Upstream::processId() const
{
    return PQbackendPID(m_connection.get());
}

std::string Upstream::host() const
{
    return PQhost(m_connection.get());
}

std::uint16_t Upstream::port() const
{
    const std::string port = PQport(m_connection.get());
    return port.empty() ? postgres::Location().port : static_cast<std::uint16_t>(std::stoi(port));
}

std::function<void()> Upstream::canceller() const
{
    return [key = std::shared_ptr<PGcancel>(PQgetCancel(m_connection.get()), PQfreeCancel)] {
        std::array<char, 256> ignoredError{};
        PQcancel(key.get(), ignoredError.data(), ignoredError.size());
    };
}

} // namespace countersign::server
