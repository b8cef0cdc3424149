#pragma once

#include "server/Channel.h"
#include "server/SessionHost.h"
#include "session/Session.h"

namespace countersign::server {

/// A session with no client. It connects as an agent, sends one Query, discards the rows, and leaves.
class Errand : public std::enable_shared_from_this<Errand> {
public:
    struct Message {
        session::Identity identity;
        std::string sql;
    };

    struct Result {
        /// The request that it left in the queue.
        std::optional<model::RequestId> request;
        std::optional<wire::Diagnostic> error;
    };

    struct Brief {
        Message message;
        /// Takes the text to the queue, if it is held.
        std::function<SessionHost::Queued(const session::SubjectPointer&, queue::Waiter)> enqueue;
        /// It comes to use an approval: nothing but a read passes without that, and it waits for the ruling.
        bool isForApproval = false;
        /// Called once, after the session has ended, and never from inside `start`.
        std::function<void(Result)> done;
    };

    /// It keeps itself in the services' list, and counts as a connection, until it ends.
    static std::weak_ptr<Errand> start(Services& services, Brief brief);

    Errand(Services& services, Brief brief);
    Errand(const Errand&) = delete;
    Errand& operator=(const Errand&) = delete;
    ~Errand();

    /// To be called a few times a second.
    void tick();
    void cancel();
    /// Follows a reload, which may have taken the agent's access away.
    void reconfigure();
    void shutDown();

private:
    class Host;

    /// Runs an event and sends what comes of it. A fault ends this errand and no other.
    void handle(const std::function<void()>& event);
    os::Executor executor();
    [[nodiscard]] bool isAllowed() const;

    void connect();
    void startSession(const std::shared_ptr<Upstream>& upstream);
    void readServer();
    void readReplies();
    void abort(const wire::Diagnostic& error);
    void end();

    Services& m_services;
    Brief m_brief;
    std::string m_url;
    Result m_result;
    /// One comes when the session starts, and one after the Query.
    unsigned m_readiesToCome = 2;
    bool m_awaitsPlace = false;
    bool m_hasEnded = false;

    std::shared_ptr<Upstream> m_upstream;
    std::optional<Channel> m_server;
    std::unique_ptr<Host> m_host;
    std::optional<session::Session> m_session;
};

} // namespace countersign::server
