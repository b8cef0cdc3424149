#include "gate/server/RawClient.h"

#include "wire/Crypto.h"
#include "wire/Scram.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

namespace countersign::test {

RawClient::RawClient(std::uint16_t port, Pace pace)
    : m_socket(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0))
    , m_pace(pace)
{
    const int enabled = 1;
    const timeval patience{120, 0};
    setsockopt(m_socket, IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
    setsockopt(m_socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    if (connect(m_socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        close(m_socket);
        throw std::runtime_error("the gate does not listen");
    }
}

RawClient::~RawClient()
{
    close(m_socket);
}

void RawClient::send(std::string_view bytes) const
{
    const auto step = m_pace == Pace::Whole ? bytes.size() : 1;
    for (; !bytes.empty(); bytes.remove_prefix(step)) {
        ::send(m_socket, bytes.data(), step, MSG_NOSIGNAL);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

void RawClient::sendPacket(std::size_t major, std::size_t minor, std::string_view body) const
{
    std::string bytes;
    wire::Writer(bytes, ' ').int16(major).int16(minor).bytes(body);
    send(bytes.substr(1));
}

void RawClient::sendStartup(const wire::Parameters& parameters, std::size_t minorVersion) const
{
    std::string body;
    for (const auto& [name, value] : parameters) {
        body.append(name).append(1, '\0').append(value).append(1, '\0');
    }
    sendPacket(3, minorVersion, body + '\0');
}

void RawClient::prove(std::string_view password) const
{
    constexpr std::size_t challengeOffset = wire::Header::length + 4;
    const std::string first = "n=,r=nonce";
    receive(wire::backend::authentication);
    std::string bytes;
    wire::Writer(bytes, wire::frontend::password).text(wire::scramMechanism).value("n,," + first);
    send(std::exchange(bytes, {}));

    const auto challenge = receive(wire::backend::authentication).substr(challengeOffset);
    const auto saltAt = challenge.find(",s=");
    const auto roundsAt = challenge.find(",i=");
    const auto salt = wire::fromBase64(challenge.substr(saltAt + 3, roundsAt - saltAt - 3)).value();
    const auto salted = wire::pbkdf2Sha256(password, salt, std::stoi(challenge.substr(roundsAt + 3)));
    const auto last = "c=biws," + challenge.substr(0, saltAt);
    auto proof = wire::hmacSha256(salted, "Client Key");
    const auto signature = wire::hmacSha256(wire::sha256(proof), first + ',' + challenge + ',' + last);
    std::ranges::transform(proof, signature, proof.begin(), std::bit_xor<char>());
    wire::Writer(bytes, wire::frontend::password).bytes(last + ",p=" + wire::toBase64(proof));
    send(bytes);
}

std::string RawClient::receiveBytes(std::size_t count) const
{
    std::string bytes(count, '\0');
    std::size_t size = 0;
    while (size < count) {
        const auto received = recv(m_socket, bytes.data() + size, count - size, 0);
        if (received > 0) {
            size += static_cast<std::size_t>(received);
        } else if (received == 0 || errno == ECONNRESET) {
            break;
        } else if (errno != EINTR) {
            throw std::runtime_error("the gate fell silent");
        }
    }
    bytes.resize(size);
    return bytes;
}

std::string RawClient::receive(char type) const
{
    while (true) {
        auto message = receiveBytes(wire::Header::length);
        const auto header = wire::peekHeader(message).value();
        message += receiveBytes(header.size - wire::Header::length);
        if (header.type == type) {
            return message;
        }
    }
}

wire::Diagnostic RawClient::error() const
{
    return wire::Diagnostic::decode({receive(wire::backend::errorResponse)});
}

} // namespace countersign::test
