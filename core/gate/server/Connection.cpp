#include "server/Connection.h"

#include "session/Errors.h"
#include "wire/Crypto.h"
#include "wire/SqlState.h"

#include <spdlog/spdlog.h>

namespace countersign::server {
namespace {

using SteadyClock = std::chrono::steady_clock;
using wire::Diagnostic;
namespace sqlstate = wire::sqlstate;

/// With this much waiting for one side, the gate stops reading from the other, so a slow reader costs no memory.
constexpr std::size_t relayBacklogBytes = 256UL << 10U;
/// Replies that the gate makes up are not slowed by that, so a client that never reads is not read from either.
constexpr std::size_t unreadReplyBytes = 16UL << 20U;
constexpr auto farewellTime = std::chrono::seconds(5);

wire::CancelKey randomCancelKey()
{
    const auto bytes = wire::randomBytes(8);
    wire::Reader reader(bytes);
    // Clients take the first half for a process id, which is positive.
    return {reader.int32() >> 1U | 1U, reader.int32()};
}

} // namespace

template <typename Event>
void Connection::handle(const Event& event)
{
    const auto alive = shared_from_this();
    try {
        if (m_client) {
            event();
            pump();
        }
    } catch (const std::exception& error) {
        spdlog::error("Closing a connection from {}: {}", m_entrance.address(), error.what());
        close();
    }
}

void Connection::accept(Services& services, int socket, std::string address, bool isLocal)
{
    const auto key = randomCancelKey();
    const auto connection = std::make_shared<Connection>(services, key, std::move(address), isLocal);
    connection->m_client.emplace(services.poller, socket, connection->onReady(&Connection::readClient));
    if (services.connections.emplace(key, connection).second) {
        connection->handle([] {});
    }
}

Connection::Connection(Services& services, wire::CancelKey key, std::string address, bool isLocal)
    : m_services(services)
    , m_key(key)
    , m_deadline(SteadyClock::now() + services.config.limits.loginTime)
    , m_entrance(services, std::move(address), isLocal)
{
}

Connection::~Connection() = default;

os::Executor Connection::executor()
{
    return [weak = weak_from_this(), post = m_services.networkThread](os::Job job) {
        post([weak, work = std::move(job)] {
            if (const auto self = weak.lock(); self && !self->m_isClosing) {
                self->handle([&] {
                    work();
                    if (self->m_session) {
                        self->m_session->advance();
                    }
                });
            }
        });
    };
}

std::function<void(bool)> Connection::onReady(void (Connection::*read)())
{
    return [this, read](bool isReadable) {
        m_services.busyPoll.noteEvent();
        handle([this, step = isReadable ? read : nullptr] {
            if (step != nullptr) {
                (this->*step)();
            }
        });
    };
}

void Connection::readClient()
{
    const auto bytes = m_client->read();
    if (bytes.empty() || m_isClosing) {
        return;
    }
    if (m_session) {
        m_session->receiveFromClient(bytes);
    } else {
        handleLogin(m_entrance.receive(bytes));
    }
}

void Connection::readServer()
{
    m_session->receiveFromServer(m_server->read());
    if (m_server->isClosed()) {
        m_session->loseTarget();
    }
}

void Connection::handleLogin(const session::Login::Event& event)
{
    if (std::holds_alternative<session::Login::StartTls>(event)) {
        startTls();
    } else if (const auto* request = std::get_if<wire::CancelRequest>(&event)) {
        if (const auto found = m_services.connections.find(request->key); found != m_services.connections.end()) {
            found->second->cancel();
        }
        m_isClosing = true;
    } else if (std::holds_alternative<session::Identity>(event)) {
        m_entrance.connect(
            executor(), [this](const std::shared_ptr<Upstream>& upstream) { startSession(upstream); },
            [this](const Diagnostic& error) { refuse(error); });
    } else if (std::holds_alternative<session::Login::Denied>(event)) {
        m_isClosing = true;
    }
}

void Connection::startTls()
{
    m_client->write(m_entrance.login().toClient());
    const auto& tls = m_services.tls.value();
    m_tls = tls.accept(m_client->socket());
    m_client->useTls(m_tls.get());
    m_entrance.login().tlsEstablished(tls.certificateHash());
}

void Connection::startSession(const std::shared_ptr<Upstream>& upstream)
{
    m_upstream = upstream;
    m_server.emplace(m_services.poller, upstream->duplicateSocket(), onReady(&Connection::readServer));
    if (auto* tls = upstream->tls()) {
        m_server->useTls(tls);
    }
    m_host.emplace(m_services, m_entrance.identity(), *upstream, executor());
    if (const auto& route = m_entrance.runRoute()) {
        m_host->follow(*route);
    }
    m_session.emplace(*m_host, upstream->parameters(), m_entrance.identity().settings);

    auto greeting = std::exchange(m_entrance.login().toClient(), {});
    wire::Writer(greeting, wire::backend::backendKeyData).int32(m_key.processId).int32(m_key.secret);
    m_session->toClient().insert(0, greeting);
    m_session->receiveFromClient(m_entrance.login().surplus());
}

void Connection::refuse(const Diagnostic& error)
{
    if (m_session) {
        m_session->close(error);
    } else if (!std::exchange(m_isClosing, true)) {
        error.encode(m_entrance.login().toClient());
        m_deadline = SteadyClock::now() + farewellTime;
    }
}

void Connection::pump()
{
    if (m_session && (m_session->isOver() || (m_client->isClosed() && !m_session->isRunningApproved()))) {
        endSession();
    }
    if (!m_session) {
        m_client->write(m_entrance.login().toClient());
        if (m_client->isClosed() || (m_isClosing && m_client->unsentBytes() == 0)) {
            close();
        } else if (!m_entrance.hasAdmitted() && !m_isClosing) {
            m_client->awaitBytes();
        }
        return;
    }

    m_server->write(m_session->toServer());
    m_client->write(m_session->toClient());
    const auto forServer = m_server->unsentBytes() + m_session->toServer().size();
    const auto forClient = m_client->unsentBytes() + m_session->toClient().size();
    if (forClient < relayBacklogBytes || m_session->awaitsOwnReply()) {
        m_server->awaitBytes();
    }
    if (forServer < relayBacklogBytes && forClient < unreadReplyBytes && !m_session->isSaturated()) {
        m_client->awaitBytes();
    }
}

void Connection::endSession()
{
    m_entrance.login().toClient() = std::move(m_session->toClient());
    m_session.reset();
    m_server.reset();
    m_upstream.reset();
    m_isClosing = true;
    m_deadline = SteadyClock::now() + farewellTime;
}

void Connection::close()
{
    if (m_session) {
        endSession();
    }
    m_isClosing = true;
    m_client.reset();
    m_entrance.leave();
    m_services.connections.erase(m_key);
}

void Connection::tick()
{
    if (m_session) {
        if (m_session->isHolding()) {
            handle([this] { m_session->tick(); });
        }
    } else if (SteadyClock::now() < m_deadline) {
        return;
    } else if (m_isClosing) {
        const auto alive = shared_from_this();
        close();
    } else {
        handle([this] {
            refuse(Diagnostic::fatal(sqlstate::programLimitExceeded, "the login took longer than the gate allows"));
        });
    }
}

void Connection::cancel()
{
    if (m_session) {
        handle([this] { m_session->cancel(); });
    }
}

void Connection::reconfigure()
{
    if (m_entrance.isRevoked()) {
        handle([this] { refuse(session::errors::asFatal(session::errors::loginRevoked())); });
    } else if (m_session) {
        m_host->reconfigure();
    }
}

void Connection::shutDown()
{
    const auto alive = shared_from_this();
    handle([this] { refuse(session::errors::asFatal(session::errors::shuttingDown())); });
    close();
}

} // namespace countersign::server
