#pragma once

#include "oversight/GapRegister.h"
#include "queue/Queue.h"

namespace asio {
class io_context;
}

namespace countersign::server {

class AccessService;
class ActService;
class AuditService;

/// The control socket cannot be served. The message names the cause.
class ControlSocketError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Serves consoles and operator commands on a Unix socket. It belongs to the queue's thread, which runs `context`,
/// and must be destroyed before the queue, the gaps and the context.
class ControlServer {
public:
    struct Options {
        std::filesystem::path socket;
        std::filesystem::path ledger;
        /// The gate's own, and its version: both are told to clients.
        signing::PublicKey key;
        std::string version;
        /// Without one, the calls on rules are not served.
        AccessService* access = nullptr;
        /// Without one, acts are not served.
        ActService* acts = nullptr;
        /// Without one, attestations and exports are not served.
        AuditService* audit = nullptr;
        /// The configuration in force, and its file. Without one, the installation is not described.
        const config::Config* config = nullptr;
        std::filesystem::path configFile;
    };

    /// Replaces a stale socket, but never one that answers, nor any other file.
    ControlServer(asio::io_context& context, queue::Queue& queue, oversight::GapRegister& gaps, const Options& options);
    /// Closes the connections and removes the socket.
    ~ControlServer();

    ControlServer(const ControlServer&) = delete;
    ControlServer& operator=(const ControlServer&) = delete;

private:
    class Acceptor;
    std::shared_ptr<Acceptor> m_acceptor;
};

} // namespace countersign::server
