#pragma once

#include "config/Config.h"

#include <memory>

struct ssl_st;
struct ssl_ctx_st;

namespace countersign::server {

using TlsSession = std::unique_ptr<ssl_st, void (*)(ssl_st*)>;

/// The gate's certificate and key, for its clients.
class TlsContext {
public:
    /// Throws config::ConfigError.
    explicit TlsContext(const config::Tls& files);

    [[nodiscard]] TlsSession accept(int socket) const;
    /// For SCRAM's channel binding (RFC 5929). Absent for a signature algorithm that names no hash.
    [[nodiscard]] std::optional<std::string> certificateHash() const;

private:
    std::shared_ptr<ssl_ctx_st> m_context;
};

} // namespace countersign::server
