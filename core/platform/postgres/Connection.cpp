#include "postgres/Connection.h"

#include "postgres/Url.h"

#include <pqxx/pqxx>

#include <algorithm>

namespace countersign::postgres {
namespace {

#if PQXX_VERSION_MAJOR >= 7
constexpr auto verboseErrors = pqxx::error_verbosity::verbose;

pqxx::result executeWith(pqxx::nontransaction& work, const std::string& sql, const std::vector<Value>& values)
{
    pqxx::params parameters;
    parameters.append_multi(values);
    return work.exec(sql, parameters);
}
#else
constexpr auto verboseErrors = pqxx::connection_base::verbose;

pqxx::result executeWith(pqxx::nontransaction& work, const std::string& sql, const std::vector<Value>& values)
{
    std::vector<const char*> pointers(values.size());
    std::ranges::transform(values, pointers.begin(),
                           [](const Value& value) { return value ? value->c_str() : nullptr; });
    return work.exec_params(sql, pqxx::prepare::make_dynamic_params(pointers));
}
#endif

std::string withOwnOptions(std::string_view url, std::string_view applicationName)
{
    ConnectionOptions options = parseUrl(url);
    options.try_emplace("connect_timeout", "10");
    options["client_encoding"] = "UTF8";
    options["application_name"] = applicationName;
    return toUrl(options);
}

/// libpq would take the text to end there, and run what is left.
void refuseZeroBytes(std::string_view text)
{
    if (text.find('\0') != std::string_view::npos) {
        throw QueryError("22021", "invalid byte sequence for encoding \"UTF8\": 0x00");
    }
}

/// Drops the lines that libpq puts after a message, and a final line break.
std::string primaryMessage(std::string_view report)
{
    for (const std::string_view label :
         {"\nLINE ", "\nDETAIL:  ", "\nHINT:  ", "\nQUERY:  ", "\nCONTEXT:  ", "\nSCHEMA NAME:  ", "\nLOCATION:  "}) {
        report = report.substr(0, report.find(label));
    }
    return std::string(report.substr(0, report.find_last_not_of('\n') + 1));
}

/// libpqxx loses the SQLSTATE of several errors, but a verbose report always opens "SEVERITY:  STATE: message".
QueryError toQueryError(std::string_view report)
{
    constexpr std::string_view gap = ":  ";
    constexpr std::size_t stateLength = 5;
    const auto severityEnd = report.find(gap);
    const auto rest = severityEnd == std::string_view::npos ? "" : report.substr(severityEnd + gap.size());
    if (rest.find(": ") != stateLength) {
        return {"XX000", primaryMessage(report)};
    }
    return {std::string(rest.substr(0, stateLength)), primaryMessage(rest.substr(stateLength + 2))};
}

Result toResult(const pqxx::result& source)
{
    Result result;
    for (pqxx::row::size_type column = 0; column < source.columns(); ++column) {
        result.columns.emplace_back(source.column_name(column));
    }
    result.rows.reserve(static_cast<std::size_t>(source.size()));
    for (const auto& fields : source) {
        Row& row = result.rows.emplace_back();
        row.reserve(result.columns.size());
        for (const auto& field : fields) {
            row.push_back(field.is_null() ? Value() : Value(std::in_place, field.c_str(), field.size()));
        }
    }
    return result;
}

} // namespace

class Connection::Link {
public:
    explicit Link(const std::string& url)
        : connection(url)
    {
        connection.set_verbosity(verboseErrors);
    }

    template <typename Statement>
    Result perform(const Statement& statement)
    {
        // libpqxx 6 would reconnect here, without the settings and the transaction that the caller counts on.
        if (!connection.is_open()) {
            throw ConnectionError("the connection to the database was lost");
        }
        try {
            pqxx::nontransaction work(connection);
            return toResult(statement(work));
        } catch (const pqxx::failure& failure) {
            if (!connection.is_open()) {
                throw ConnectionError("the connection to the database was lost: " + primaryMessage(failure.what()));
            }
            throw toQueryError(failure.what());
        }
    }

    pqxx::connection connection;
};

Connection::Connection(std::string_view url, std::string_view applicationName)
try : m_link(std::make_unique<Link>(withOwnOptions(url, applicationName))) {
} catch (const pqxx::failure& failure) {
    throw ConnectionError(primaryMessage(failure.what()));
}

Connection::Connection(Connection&& other) noexcept = default;
Connection& Connection::operator=(Connection&& other) noexcept = default;
Connection::~Connection() = default;

Result Connection::run(std::string_view sql, const std::vector<Value>& parameters)
{
    refuseZeroBytes(sql);
    for (const Value& parameter : parameters) {
        refuseZeroBytes(parameter ? *parameter : std::string_view());
    }
    return m_link->perform([&](pqxx::nontransaction& work) { return executeWith(work, std::string(sql), parameters); });
}

Result Connection::executeScript(std::string_view sql)
{
    refuseZeroBytes(sql);
    return m_link->perform([&](pqxx::nontransaction& work) { return work.exec(std::string(sql)); });
}

void Connection::cancel() noexcept
{
    try {
        m_link->connection.cancel_query();
    } catch (const std::exception&) {
        // A cancel is only ever a request. If the server is out of reach, the statement's own thread finds out.
        return;
    }
}

bool Connection::isOpen() const
{
    return m_link->connection.is_open();
}

int Connection::processId() const
{
    return m_link->connection.backendpid();
}

int Connection::serverVersion() const
{
    return m_link->connection.server_version();
}

} // namespace countersign::postgres
