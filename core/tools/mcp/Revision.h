#pragma once

#include "mcp/JsonRpc.h"

namespace countersign::mcp {

/// A version of the protocol, by what sets it apart for a server that has only tools.
struct Revision {
    std::string_view name;
    /// There is no handshake: each request names its version, and each result its type and its server.
    bool isStateless = false;
    bool hasBatches = false;
    /// An error for a message whose id cannot be read has none, where JSON-RPC gives it null.
    bool omitsUnknownId = false;
};

/// The answer to `initialize`: the version that was asked for, or else the newest that has a handshake.
Revision negotiate(const Json& params);

/// The version that a request names for itself, if it does. Throws RpcError if it cannot be served so.
std::optional<Revision> revisionNamedBy(const Json& params);

/// Newest first.
Json revisionNames();

} // namespace countersign::mcp
