#include "faults/rig/Relay.h"

#include <array>

#include <poll.h>
#include <sys/socket.h>

namespace countersign::faults {

Relay::Relay(const Address& entrance, Address server, Tap tap)
    : m_listener(listenAt(entrance))
    , m_server(std::move(server))
    , m_tap(std::move(tap))
    , m_acceptor([this](const std::stop_token& stop) { acceptClients(stop); })
{
}

Relay::~Relay()
{
    m_acceptor.request_stop();
    m_acceptor.join();
    cutAll();
}

void Relay::cutAll()
{
    const std::scoped_lock lock(m_mutex);
    for (const Line& line : m_lines) {
        line.cut();
    }
}

void Relay::acceptClients(const std::stop_token& stop)
{
    constexpr int millisecondsBetweenLooks = 50;
    while (!stop.stop_requested()) {
        pollfd listener{.fd = m_listener.get(), .events = POLLIN};
        auto client =
            ::poll(&listener, 1, millisecondsBetweenLooks) > 0 ? acceptFrom(m_listener) : os::FileDescriptor();
        auto server = client ? connectTo(m_server) : os::FileDescriptor();
        const std::scoped_lock lock(m_mutex);
        m_lines.remove_if([](const Line& line) { return line.hasEnded.load(); });
        if (server) {
            Line& line = m_lines.emplace_back();
            line.client = std::move(client);
            line.server = std::move(server);
            line.thread = std::jthread([&line, tap = m_tap] {
                line.carry(tap);
                line.cut();
                line.hasEnded = true;
            });
        }
    }
}

void Relay::Line::carry(const Tap& tap) const
{
    std::array<char, 32768> buffer{};
    const auto pass = [&](Direction direction, const os::FileDescriptor& from, const os::FileDescriptor& to) {
        const ssize_t count = ::recv(from.get(), buffer.data(), buffer.size(), 0);
        if (count <= 0) {
            return false;
        }
        const std::string_view bytes(buffer.data(), static_cast<std::size_t>(count));
        return (!tap || tap(direction, bytes) == Fate::Forward) && sendAll(to, bytes);
    };
    for (bool isOpen = true; isOpen;) {
        std::array ends{pollfd{.fd = client.get(), .events = POLLIN}, pollfd{.fd = server.get(), .events = POLLIN}};
        ::poll(ends.data(), ends.size(), -1);
        isOpen = (ends[1].revents == 0 || pass(Direction::ToClient, server, client)) &&
                 (ends[0].revents == 0 || pass(Direction::ToServer, client, server));
    }
}

void Relay::Line::cut() const
{
    ::shutdown(client.get(), SHUT_RDWR);
    ::shutdown(server.get(), SHUT_RDWR);
}

} // namespace countersign::faults
