#pragma once

#include "os/FileDescriptor.h"

#include <cstdint>
#include <filesystem>
#include <variant>

namespace countersign::faults {

/// A port of 127.0.0.1, or a Unix socket.
using Address = std::variant<std::uint16_t, std::filesystem::path>;

/// Port 0 takes any free one.
os::FileDescriptor listenAt(const Address& address);
std::uint16_t portOf(const os::FileDescriptor& socket);

/// Both give no descriptor if they fail.
os::FileDescriptor connectTo(const Address& address);
os::FileDescriptor acceptFrom(const os::FileDescriptor& listener);

/// False if the peer has gone.
bool sendAll(const os::FileDescriptor& socket, std::string_view bytes);

/// Keeps the kernel from handing out a stopped server's port, and still lets that server listen on it again.
os::FileDescriptor reservePort(std::uint16_t port);

} // namespace countersign::faults
