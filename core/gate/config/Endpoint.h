#pragma once

#include "config/Config.h"

namespace countersign::config {

/// Reads `127.0.0.1:6544`, `[::1]:6544` or `localhost:6544`. Port 0 stands for any free port.
std::optional<Endpoint> parseEndpoint(std::string_view text);

bool isLoopback(const Endpoint& endpoint);

} // namespace countersign::config
