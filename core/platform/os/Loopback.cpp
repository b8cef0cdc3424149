#include "os/Loopback.h"

#include "os/FileDescriptor.h"

#include <optional>

#include <netinet/in.h>
#include <sys/socket.h>

namespace countersign::os {
namespace {

/// The port that the kernel granted. Asking for 0 lets it choose.
std::optional<std::uint16_t> tryToBind(std::uint16_t port)
{
    const FileDescriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t length = sizeof address;
    // Servers set this too, so connections that linger from an earlier one do not count.
    const int reuse = port == 0 ? 0 : 1;
    if (!socket || ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) != 0 ||
        ::bind(socket.get(), generic, length) != 0 || ::getsockname(socket.get(), generic, &length) != 0) {
        return std::nullopt;
    }
    return ntohs(address.sin_port);
}

} // namespace

std::uint16_t freeLoopbackPort()
{
    const auto port = tryToBind(0);
    if (!port) {
        throwSystemError("cannot find a free port on 127.0.0.1");
    }
    return *port;
}

bool isLoopbackPortFree(std::uint16_t port)
{
    return tryToBind(port).has_value();
}

} // namespace countersign::os
