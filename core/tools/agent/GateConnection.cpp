#include "agent/GateConnection.h"

#include "postgres/Url.h"

#include <libpq-fe.h>

#include <algorithm>
#include <array>

#include <poll.h>

namespace countersign::agent {
namespace {

using OwnedResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

constexpr int interruptCheckMilliseconds = 100;

std::string lastErrorOf(const PGconn* link)
{
    const std::string_view message = PQerrorMessage(link);
    return std::string(message.substr(0, message.find_last_not_of('\n') + 1));
}

std::string diagnosticField(const PGresult* result, int code)
{
    const char* text = PQresultErrorField(result, code);
    return text == nullptr ? "" : text;
}

GateError errorOf(const PGresult* result)
{
    GateError error(diagnosticField(result, PG_DIAG_SQLSTATE), diagnosticField(result, PG_DIAG_MESSAGE_PRIMARY));
    error.detail = diagnosticField(result, PG_DIAG_MESSAGE_DETAIL);
    error.hint = diagnosticField(result, PG_DIAG_MESSAGE_HINT);
    return error;
}

void passNotice(void* listener, const PGresult* notice)
{
    if (const auto* hearer = static_cast<const Listener*>(listener); hearer != nullptr && hearer->onNotice) {
        hearer->onNotice(diagnosticField(notice, PG_DIAG_MESSAGE_PRIMARY));
    }
}

void passRow(const PGresult* row, std::vector<Field>& fields, const Listener& listener)
{
    fields.clear();
    for (int column = 0; column < PQnfields(row); ++column) {
        Field& field = fields.emplace_back(Field{.name = PQfname(row, column), .type = PQftype(row, column)});
        if (PQgetisnull(row, 0, column) == 0) {
            field.value.emplace(PQgetvalue(row, 0, column), static_cast<std::size_t>(PQgetlength(row, 0, column)));
        }
    }
    if (listener.onRow) {
        listener.onRow(fields);
    }
}

PGconn* connectTo(std::string_view url, std::string_view application)
{
    postgres::ConnectionOptions options = postgres::parseUrl(url);
    options.try_emplace("connect_timeout", "10");
    options["client_encoding"] = "UTF8";
    options["application_name"] = application;
    return PQconnectdb(postgres::toUrl(options).c_str());
}

} // namespace

GateConnection::GateConnection(std::string_view url, std::string_view application, Interrupts interrupts)
    : m_link(connectTo(url, application), PQfinish)
    , m_interrupts(std::move(interrupts))
{
    if (PQstatus(m_link.get()) != CONNECTION_OK) {
        throw postgres::ConnectionError("could not log in to the gate: " + lastErrorOf(m_link.get()));
    }
}

void GateConnection::send(const std::string& sql, const std::vector<std::string>& parameters, const Listener& listener)
{
    Listener hearer = listener;
    const auto stopHearing = [](PGconn* link) { PQsetNoticeReceiver(link, passNotice, nullptr); };
    const std::unique_ptr<PGconn, decltype(stopHearing)> hearing(m_link.get());
    PQsetNoticeReceiver(m_link.get(), passNotice, &hearer);
    start(sql, parameters);
    receive(hearer);
}

std::string GateConnection::value(const std::string& sql, const std::vector<std::string>& parameters)
{
    std::string found;
    send(sql, parameters,
         {.onRow = [&](std::span<const Field> row) { found = row.empty() ? "" : row.front().value.value_or(""); }});
    return found;
}

bool GateConnection::isInTransaction() const
{
    return PQtransactionStatus(m_link.get()) == PQTRANS_INTRANS;
}

void GateConnection::start(const std::string& sql, const std::vector<std::string>& parameters)
{
    // libpq would take the text to end there, and send what is left.
    const auto hasZeroByte = [](const std::string& text) { return text.find('\0') != std::string::npos; };
    if (hasZeroByte(sql) || std::ranges::any_of(parameters, hasZeroByte)) {
        throw GateError("22021", "the text has a zero byte, which PostgreSQL does not accept");
    }
    if (m_interrupts.cancel.stop_requested() || m_interrupts.leave.stop_requested()) {
        throw GateError("57014", "cancelled before it was sent");
    }
    std::vector<const char*> values(parameters.size());
    std::ranges::transform(parameters, values.begin(), [](const std::string& text) { return text.c_str(); });
    const int isSent = values.empty() ? PQsendQuery(m_link.get(), sql.c_str())
                                      : PQsendQueryParams(m_link.get(), sql.c_str(), static_cast<int>(values.size()),
                                                          nullptr, values.data(), nullptr, nullptr, 0);
    if (isSent == 0) {
        throwLost();
    }
    PQsetSingleRowMode(m_link.get());
}

void GateConnection::receive(const Listener& listener)
{
    std::optional<GateError> error;
    std::vector<Field> fields;
    while (true) {
        while (PQisBusy(m_link.get()) != 0) {
            awaitInput();
        }
        const OwnedResult result(PQgetResult(m_link.get()), PQclear);
        if (!result) {
            break;
        }
        switch (PQresultStatus(result.get())) {
        case PGRES_SINGLE_TUPLE:
            passRow(result.get(), fields, listener);
            break;
        case PGRES_COPY_OUT:
            receiveCopy(listener);
            break;
        case PGRES_COPY_IN:
            PQputCopyEnd(m_link.get(), "there is no data to copy from here; use INSERT");
            break;
        case PGRES_FATAL_ERROR:
            error = errorOf(result.get());
            if (error->sqlState().empty()) {
                throwLost();
            }
            // No more will come, and waiting for it would replace the gate's explanation with libpq's.
            if (diagnosticField(result.get(), PG_DIAG_SEVERITY_NONLOCALIZED) == "FATAL") {
                throw GateError(*error);
            }
            break;
        default:
            if (listener.onCompletion) {
                listener.onCompletion(PQcmdStatus(result.get()));
            }
        }
    }
    if (error) {
        throw GateError(*error);
    }
}

void GateConnection::receiveCopy(const Listener& listener)
{
    char* bytes = nullptr;
    for (int size = 0; (size = PQgetCopyData(m_link.get(), &bytes, 1)) >= 0;) {
        const std::unique_ptr<char, decltype(&PQfreemem)> line(bytes, PQfreemem);
        if (size == 0) {
            awaitInput();
        } else if (listener.onRow) {
            const Field field = {.name = "line", .value = std::string_view(bytes, static_cast<std::size_t>(size))};
            listener.onRow({&field, 1});
        }
    }
}

void GateConnection::awaitInput()
{
    for (int ready = 0; ready <= 0;) {
        if (m_interrupts.leave.stop_requested()) {
            throw postgres::ConnectionError("the connection to the gate was closed before its answer came");
        }
        // Again each time round, since a cancel that overtakes its statement does nothing.
        if (m_interrupts.cancel.stop_requested()) {
            requestCancel();
        }
        pollfd socket = {.fd = PQsocket(m_link.get()), .events = POLLIN, .revents = 0};
        ready = ::poll(&socket, 1, interruptCheckMilliseconds);
    }
    if (PQconsumeInput(m_link.get()) == 0) {
        throwLost();
    }
}

void GateConnection::requestCancel() const
{
    const std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> key(PQgetCancel(m_link.get()), PQfreeCancel);
    std::array<char, 256> ignored{};
    PQcancel(key.get(), ignored.data(), static_cast<int>(ignored.size()));
}

void GateConnection::throwLost() const
{
    throw postgres::ConnectionError("the connection to the gate was lost: " + lastErrorOf(m_link.get()));
}

} // namespace countersign::agent
