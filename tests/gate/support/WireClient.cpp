#include "gate/support/WireClient.h"

#include <fmt/format.h>
#include <libpq-fe.h>

#include <poll.h>
#include <sys/socket.h>

#include <array>

namespace countersign::test {
namespace {

/// Only a test that is already failing waits this long.
constexpr int silenceMilliseconds = 120'000;

void awaitSocket(int socket, short event)
{
    pollfd watched{socket, event, 0};
    if (poll(&watched, 1, silenceMilliseconds) == 0) {
        throw std::runtime_error("the other side fell silent");
    }
}

} // namespace

WireClient::WireClient(const std::string& url)
    : m_connection(nullptr, PQfinish)
{
    const std::array<const char*, 4> keywords = {"dbname", "sslmode", "gssencmode", nullptr};
    const std::array<const char*, 4> values = {url.c_str(), "disable", "disable", nullptr};
    m_connection.reset(PQconnectdbParams(keywords.data(), values.data(), 1));
    if (PQstatus(m_connection.get()) != CONNECTION_OK) {
        throw std::runtime_error(PQerrorMessage(m_connection.get()));
    }
}

void WireClient::send(const std::vector<wire::FrontendMessage>& messages)
{
    std::string bytes;
    for (const auto& message : messages) {
        wire::encode(bytes, message);
    }
    sendBytes(bytes);
}

void WireClient::sendBytes(std::string_view bytes)
{
    const int socket = PQsocket(m_connection.get());
    while (!bytes.empty()) {
        awaitSocket(socket, POLLOUT);
        const auto sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EAGAIN) {
            return;
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
    }
}

void WireClient::sendCopyData(std::string_view rows)
{
    std::string bytes;
    wire::Writer(bytes, wire::frontend::copyData).bytes(rows);
    sendBytes(bytes);
}

void WireClient::sendCopyDone()
{
    sendBytes(std::string_view("c\0\0\0\4", wire::Header::length));
}

void WireClient::cancel()
{
    const std::unique_ptr<PGcancel, void (*)(PGcancel*)> key(PQgetCancel(m_connection.get()), PQfreeCancel);
    std::array<char, 256> error{};
    if (PQcancel(key.get(), error.data(), error.size()) == 0) {
        throw std::runtime_error(error.data());
    }
}

std::string WireClient::receive(std::string_view lastTypes)
{
    m_lastMessages.clear();
    std::vector<std::string> summaries;
    while (m_lastMessages.empty() || lastTypes.find(m_lastMessages.back().front()) == std::string_view::npos) {
        auto message = nextMessage();
        if (!message) {
            summaries.emplace_back("closed");
            break;
        }
        summaries.push_back(summarise({*message}));
        m_lastMessages.push_back(std::move(*message));
    }
    return fmt::to_string(fmt::join(summaries, " "));
}

std::string WireClient::exchange(const std::vector<wire::FrontendMessage>& messages, std::string_view lastTypes)
{
    send(messages);
    return receive(lastTypes);
}

std::string WireClient::value(std::string_view sql)
{
    const auto summary = query(sql);
    for (const auto& message : m_lastMessages) {
        if (message.front() == wire::backend::dataRow) {
            return wire::decodeDataRow({message}).at(0).value_or("NULL");
        }
    }
    throw std::runtime_error("no row came back: " + summary);
}

std::optional<std::string> WireClient::nextMessage()
{
    const int socket = PQsocket(m_connection.get());
    while (true) {
        if (const auto header = wire::peekHeader(m_input); header && header->size <= m_input.size()) {
            auto message = m_input.substr(0, header->size);
            m_input.erase(0, header->size);
            return message;
        }
        awaitSocket(socket, POLLIN);
        std::array<char, 16384> buffer{};
        const auto count = recv(socket, buffer.data(), buffer.size(), 0);
        if (count == 0 || (count < 0 && errno != EAGAIN)) {
            return std::nullopt;
        }
        m_input.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
}

std::string WireClient::summarise(wire::Frame message)
{
    std::vector<std::string> details;
    switch (message.type()) {
    case wire::backend::dataRow:
        for (const auto& value : wire::decodeDataRow(message)) {
            details.push_back(value.value_or("NULL"));
        }
        break;
    case wire::backend::commandComplete:
        details.emplace_back(wire::Reader(message.body()).text());
        break;
    case wire::backend::errorResponse:
        details.emplace_back(m_lastError.emplace(wire::Diagnostic::decode(message)).sqlState());
        break;
    case wire::backend::noticeResponse:
        details.emplace_back(m_lastNotice.emplace(wire::Diagnostic::decode(message)).sqlState());
        break;
    case wire::backend::parameterStatus: {
        const auto status = wire::ParameterStatus::decode(message);
        details.push_back(fmt::format("{}={}", status.name, status.value));
        break;
    }
    case wire::backend::readyForQuery:
        details.emplace_back(message.body());
        break;
    default:
        return {message.type()};
    }
    return fmt::format("{}({})", message.type(), fmt::join(details, "|"));
}

std::vector<wire::FrontendMessage> extended(std::string_view sql,
                                            const std::vector<std::optional<std::string_view>>& values)
{
    return {wire::Parse{"", sql}, wire::Bind{"", "", {}, values}, wire::Execute{""}, wire::Sync{}};
}

} // namespace countersign::test
