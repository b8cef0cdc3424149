#pragma once

#include "hosting/Pooler.h"
#include "server/ConnectionBudget.h"
#include "session/Login.h"
#include "session/Pipeline.h"

#include <memory>

struct pg_conn;
struct ssl_st;

namespace countersign::server {

/// One client's connection to the target. libpq opens it, with all its URLs, TLS and authentication; from then on the
/// gate speaks on its socket directly.
class Upstream {
public:
    /// Blocks. Throws postgres::ConnectionError.
    Upstream(const std::string& url, const session::Identity& identity, hosting::Route route,
             ConnectionBudget::Place place);

    /// A duplicate, for the caller to close.
    [[nodiscard]] int duplicateSocket() const;
    /// Null for a plain connection.
    [[nodiscard]] ssl_st* tls() const;
    [[nodiscard]] const session::ServerParameters& parameters() const { return m_parameters; }
    /// Behind a pooler, a number that it made up.
    [[nodiscard]] int processId() const;
    [[nodiscard]] std::string host() const;
    [[nodiscard]] std::uint16_t port() const;

    /// A job that blocks until the target has signalled this backend. It may outlive the connection.
    [[nodiscard]] std::function<void()> canceller() const;

private:
    ConnectionBudget::Place m_place;
    std::unique_ptr<pg_conn, void (*)(pg_conn*)> m_connection;
    session::ServerParameters m_parameters;
};

} // namespace countersign::server
