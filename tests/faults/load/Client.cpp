#include "faults/load/Client.h"

#include "faults/rig/Patience.h"

#include <fmt/core.h>

#include <poll.h>
#include <sys/socket.h>

namespace countersign::faults {

Client::Client(std::string url, Diary& diary)
    : m_url(std::move(url))
    , m_diary(diary)
{
}

bool Client::connect()
{
    if (m_connection) {
        return true;
    }
    const auto start = std::chrono::steady_clock::now();
    m_connection.reset(PQconnectdb(fmt::format("{}&connect_timeout={}", m_url, 2 * patience.count()).c_str()));
    if (std::chrono::steady_clock::now() - start > patience) {
        m_diary.complain("A login was left hanging.");
    }
    if (PQstatus(m_connection.get()) != CONNECTION_OK) {
        m_connection.reset();
        return false;
    }
    PQsetNoticeProcessor(m_connection.get(), hearNotice, this);
    return true;
}

bool Client::isInTransaction() const
{
    return m_connection && PQtransactionStatus(m_connection.get()) != PQTRANS_IDLE;
}

Client::Reply Client::send(const Statement& statement, Stay stay)
{
    PGconn* const connection = m_connection.get();
    const char* const sql = statement.sql.c_str();
    const char* const value = statement.parameter ? statement.parameter->c_str() : nullptr;
    m_isHeld = false;
    const int isSent = value != nullptr ? PQsendQueryParams(connection, sql, 1, nullptr, &value, nullptr, nullptr, 0)
                                        : PQsendQuery(connection, sql);
    if (isSent == 0 || stay == Stay::NotAtAll) {
        return hangUp();
    }
    Reply reply{Reply::Kind::Done};
    while (awaitResult(statement, stay)) {
        const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQgetResult(connection), PQclear);
        if (!result) {
            // Only a ReadyForQuery ends the results of a connection that is still good.
            return PQstatus(connection) == CONNECTION_OK ? reply : hangUp();
        }
        if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
            reply.kind = Reply::Kind::Refused;
        } else if (PQntuples(result.get()) > 0) {
            reply.value = PQgetvalue(result.get(), 0, 0);
        }
    }
    return hangUp();
}

bool Client::awaitResult(const Statement& statement, Stay stay)
{
    while (PQisBusy(m_connection.get()) == 1) {
        if (m_isHeld && stay == Stay::UntilHeld) {
            return false;
        }
        pollfd socket{.fd = PQsocket(m_connection.get()), .events = POLLIN};
        if (::poll(&socket, 1, std::chrono::milliseconds(patience).count()) == 0) {
            m_diary.complain("An agent was left hanging after: " + statement.sql);
            return false;
        }
        if (PQconsumeInput(m_connection.get()) == 0) {
            return false;
        }
    }
    return true;
}

Client::Reply Client::hangUp()
{
    // libpq would say goodbye.
    ::shutdown(PQsocket(m_connection.get()), SHUT_RDWR);
    m_connection.reset();
    return {Reply::Kind::ConnectionLost};
}

void Client::hearNotice(void* client, const char* notice)
{
    constexpr std::string_view lead = "approval as request ";
    const std::string_view text = notice;
    if (const auto start = text.find(lead); start != std::string_view::npos) {
        const auto rest = text.substr(start + lead.size());
        auto& self = *static_cast<Client*>(client);
        self.m_isHeld = true;
        self.m_diary.with([&](Testimony& testimony) { testimony.requests.emplace(rest.substr(0, rest.find('\n'))); });
    }
}

} // namespace countersign::faults
