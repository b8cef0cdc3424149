#include "faults/rig/Sockets.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace countersign::faults {
namespace {

using SocketCall = int (*)(int, const sockaddr*, socklen_t);

void switchOn(const os::FileDescriptor& socket, int level, int option)
{
    const int on = 1;
    ::setsockopt(socket.get(), level, option, &on, sizeof on);
}

/// A new socket, after `bind` or `connect`.
os::FileDescriptor socketAfter(SocketCall call, const Address& address)
{
    const auto* port = std::get_if<std::uint16_t>(&address);
    os::FileDescriptor socket(::socket(port != nullptr ? AF_INET : AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    int result = 0;
    if (port != nullptr) {
        const sockaddr_in name{.sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
        switchOn(socket, SOL_SOCKET, SO_REUSEADDR);
        switchOn(socket, IPPROTO_TCP, TCP_NODELAY);
        result = call(socket.get(), reinterpret_cast<const sockaddr*>(&name), sizeof name);
    } else {
        sockaddr_un name{.sun_family = AF_UNIX};
        std::get<std::filesystem::path>(address).native().copy(name.sun_path, sizeof name.sun_path - 1);
        result = call(socket.get(), reinterpret_cast<const sockaddr*>(&name), sizeof name);
    }
    return result == 0 ? std::move(socket) : os::FileDescriptor();
}

} // namespace

os::FileDescriptor listenAt(const Address& address)
{
    auto socket = socketAfter(::bind, address);
    if (!socket || ::listen(socket.get(), SOMAXCONN) != 0) {
        os::throwSystemError("cannot listen");
    }
    return socket;
}

std::uint16_t portOf(const os::FileDescriptor& socket)
{
    sockaddr_in name{};
    socklen_t length = sizeof name;
    if (::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&name), &length) != 0) {
        os::throwSystemError("cannot tell a socket's port");
    }
    return ntohs(name.sin_port);
}

os::FileDescriptor connectTo(const Address& address)
{
    return socketAfter(::connect, address);
}

os::FileDescriptor acceptFrom(const os::FileDescriptor& listener)
{
    return os::FileDescriptor(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
}

bool sendAll(const os::FileDescriptor& socket, std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t sent = ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(sent));
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

os::FileDescriptor reservePort(std::uint16_t port)
{
    auto socket = socketAfter(::bind, port);
    if (!socket) {
        os::throwSystemError("cannot reserve port " + std::to_string(port));
    }
    return socket;
}

} // namespace countersign::faults
