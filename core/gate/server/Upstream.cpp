#include "server/Upstream.h"

#include "postgres/Backend.h"
#include "postgres/Url.h"

#include <libpq-fe.h>

#include <fcntl.h>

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

} // namespace

Upstream::Upstream(const std::string& url, const session::Identity& identity)
    : m_connection(connectAs(url, identity), PQfinish)
{
    if (PQstatus(m_connection.get()) != CONNECTION_OK) {
        const std::string cause = PQerrorMessage(m_connection.get());
        throw postgres::ConnectionError(cause.substr(0, cause.find('\n')));
    }
    if (PQserverVersion(m_connection.get()) < oldestServerVersion) {
        throw postgres::ConnectionError("the gate needs PostgreSQL 15 or later");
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

session::ServerParameters Upstream::parameters() const
{
    session::ServerParameters parameters;
    for (const char* name : reportedParameters) {
        if (const char* value = PQparameterStatus(m_connection.get(), name)) {
            parameters.emplace(name, value);
        }
    }
    return parameters;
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
