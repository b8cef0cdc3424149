#pragma once

#include "server/Channel.h"
#include "server/Entrance.h"
#include "server/SessionHost.h"
#include "session/Session.h"

namespace countersign::server {

/// One client's sockets: it moves bytes between them and the entrance, and then the session.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    /// Takes the socket over, and keeps itself in the services' list until it closes.
    static void accept(Services& services, int socket, std::string address, bool isLocal);

    Connection(Services& services, wire::CancelKey key, std::string address, bool isLocal);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    /// To be called a few times a second.
    void tick();
    void cancel();
    /// Follows a reload, which may have taken the agent's access away.
    void reconfigure();
    /// Tells the client why, and closes without waiting for it.
    void shutDown();

private:
    /// Runs an event and sends what comes of it. A fault ends this connection and no other.
    template <typename Event>
    void handle(const Event& event);
    os::Executor executor();
    std::function<void(bool)> onReady(void (Connection::*read)());

    void readClient();
    void readServer();
    void handleLogin(const session::Login::Event& event);
    void startTls();
    void startSession(const std::shared_ptr<Upstream>& upstream);
    void refuse(const wire::Diagnostic& error);
    void pump();
    void endSession();
    void close();

    Services& m_services;
    wire::CancelKey m_key;
    /// For the login, and again for a client to take its last bytes.
    std::chrono::steady_clock::time_point m_deadline;
    bool m_isClosing = false;

    TlsSession m_tls{nullptr, nullptr};
    std::optional<Channel> m_client;
    Entrance m_entrance;

    std::shared_ptr<Upstream> m_upstream;
    std::optional<Channel> m_server;
    std::optional<SessionHost> m_host;
    std::optional<session::Session> m_session;
};

} // namespace countersign::server
