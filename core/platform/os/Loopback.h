#pragma once

#include <cstdint>

namespace countersign::os {

/// A TCP port of 127.0.0.1 that was free a moment ago.
std::uint16_t freeLoopbackPort();

/// Whether a server could listen on this TCP port of 127.0.0.1.
bool isLoopbackPortFree(std::uint16_t port);

} // namespace countersign::os
