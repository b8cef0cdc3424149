#include "server/Connection.h"

#include "wire/Crypto.h"
#include "wire/SqlState.h"

#include <spdlog/spdlog.h>

#include <algorithm>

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

void Connection::accept(Services& services, int socket, std::string address, bool isLocal)
{
    const auto key = randomCancelKey();
    const auto connection = std::make_shared<Connection>(services, key, std::move(address), isLocal);
    connection->m_client.emplace(services.context, socket, connection->onReady(&Connection::readClient));
    if (services.connections.emplace(key, connection).second) {
        connection->handle([] {});
    }
}

Connection::Connection(Services& services, wire::CancelKey key, std::string address, bool isLocal)
    : m_services(services)
    , m_key(key)
    , m_address(std::move(address))
    , m_deadline(SteadyClock::now() + services.config.limits.loginTime)
    , m_login(loginRules(isLocal))
{
}

Connection::~Connection() = default;

void Connection::handle(const std::function<void()>& event)
{
    const auto alive = shared_from_this();
    try {
        if (m_client) {
            event();
            pump();
        }
    } catch (const std::exception& error) {
        spdlog::error("Closing a connection from {}: {}", m_address, error.what());
        close();
    }
}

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
        handleLogin(m_login.receive(bytes));
    }
}

void Connection::readServer()
{
    m_session->receiveFromServer(m_server->read());
    if (m_server->isClosed()) {
        m_session->loseTarget();
    }
}

session::Login::Rules Connection::loginRules(bool isLocal)
{
    const auto verifierFor = [this](const std::string& user) -> std::variant<wire::Verifier, Diagnostic> {
        const auto& config = m_services.config;
        if (m_services.throttle.failures(m_address, user, SteadyClock::now()) >= config.limits.loginAttempts) {
            return Diagnostic::fatal(
                sqlstate::programLimitExceeded,
                fmt::format("{} failed logins in a minute is the gate's limit", config.limits.loginAttempts),
                "Check the password, and try again in a minute.");
        }
        const auto agent = config.agents.find(user);
        if (agent == config.agents.end()) {
            return wire::Verifier::decoy(m_services.key.keyedDigest("decoy verifiers"), user);
        }
        if (m_verifier.empty()) {
            m_verifier = agent->second.verifier;
        }
        return wire::Verifier::parse(m_verifier).value();
    };
    return {m_services.tls.has_value(), !isLocal, verifierFor};
}

void Connection::handleLogin(const session::Login::Event& event)
{
    if (std::holds_alternative<session::Login::StartTls>(event)) {
        m_client->write(m_login.toClient());
        const auto& tls = m_services.tls.value();
        m_tls = tls.accept(m_client->socket());
        m_client->useTls(m_tls.get());
        m_login.tlsEstablished(tls.certificateHash());
    } else if (const auto* request = std::get_if<wire::CancelRequest>(&event)) {
        if (const auto found = m_services.connections.find(request->key); found != m_services.connections.end()) {
            found->second->cancel();
        }
        m_isClosing = true;
    } else if (const auto* identity = std::get_if<session::Identity>(&event)) {
        admit(*identity);
    } else if (const auto* denied = std::get_if<session::Login::Denied>(&event)) {
        const auto now = SteadyClock::now();
        auto& throttle = m_services.throttle;
        // Once a user is locked out, further tries would only fill the ledger.
        if (!denied->user.empty() &&
            throttle.failures(m_address, denied->user, now) < m_services.config.limits.loginAttempts) {
            m_services.ledger.append(ledger::LoginFailed{denied->user, m_address, denied->reason});
        }
        if (denied->isWrongPassword) {
            throttle.addFailure(m_address, denied->user, now);
        }
        m_isClosing = true;
    }
}

void Connection::admit(const session::Identity& identity)
{
    const auto& config = m_services.config;
    if (m_services.admitted >= config.limits.connections) {
        return refuse(Diagnostic::fatal(sqlstate::programLimitExceeded,
                                        fmt::format("{} connections is the gate's limit", config.limits.connections),
                                        "Close the connections that you no longer need."));
    }
    const auto target = config.targets.find(identity.database);
    m_grant = Grant{identity, m_verifier, target == config.targets.end() ? "" : target->second.url};
    ++m_services.admitted;
    if (isStillGranted()) {
        return connectUpstream();
    }
    const auto error = Diagnostic::fatal(sqlstate::invalidCatalogName,
                                         fmt::format("the agent \"{}\" has no target of that name", identity.user),
                                         "Give the name of one of the agent's targets as the database.");
    m_services.ledger.append(ledger::LoginFailed{identity.user, m_address, std::string(error.message())});
    refuse(error);
}

bool Connection::isStillGranted() const
{
    const auto& config = m_services.config;
    const auto agent = config.agents.find(m_grant->identity.user);
    const auto target = config.targets.find(m_grant->identity.database);
    return agent != config.agents.end() && target != config.targets.end() &&
           agent->second.verifier == m_grant->verifier && target->second.url == m_grant->url &&
           std::ranges::count(agent->second.targets, target->first) > 0;
}

void Connection::connectUpstream()
{
    const auto fail = [this, post = executor(), name = m_grant->identity.database](const std::string& cause) {
        spdlog::warn("Could not reach the target {}: {}", name, cause);
        post([this, cause] {
            refuse(Diagnostic::fatal(sqlstate::connectionFailure, "the gate could not reach the target: " + cause));
        });
    };
    const auto connect = [this, fail, post = executor(), grant = *m_grant] {
        try {
            post([this, upstream = std::make_shared<Upstream>(grant.url, grant.identity)] { startSession(upstream); });
        } catch (const std::exception& error) {
            fail(error.what());
        }
    };
    auto& workers = m_services.workers.connecting;
    const auto& catalog = m_services.targets.at(m_grant->identity.database).catalog;
    if (catalog->get().snapshot) {
        return workers.post(connect);
    }
    catalog->refresh([&workers, connect, fail](const session::Trouble& trouble) {
        trouble ? fail(*trouble) : workers.post(connect);
    });
}

void Connection::startSession(const std::shared_ptr<Upstream>& upstream)
{
    m_upstream = upstream;
    m_server.emplace(m_services.context, upstream->duplicateSocket(), onReady(&Connection::readServer));
    if (auto* tls = upstream->tls()) {
        m_server->useTls(tls);
    }
    m_host.emplace(m_services, m_grant->identity, *upstream, executor());
    m_session.emplace(*m_host, upstream->parameters(), m_grant->identity.settings);

    auto greeting = std::exchange(m_login.toClient(), {});
    wire::Writer(greeting, wire::backend::backendKeyData).int32(m_key.processId).int32(m_key.secret);
    m_session->toClient().insert(0, greeting);
    m_session->receiveFromClient(m_login.surplus());
}

void Connection::refuse(const Diagnostic& error)
{
    if (m_session) {
        m_session->close(error);
    } else if (!std::exchange(m_isClosing, true)) {
        error.encode(m_login.toClient());
        m_deadline = SteadyClock::now() + farewellTime;
    }
}

void Connection::pump()
{
    if (m_session && (m_session->isOver() || (m_client->isClosed() && !m_session->isRunningApproved()))) {
        endSession();
    }
    if (!m_session) {
        m_client->write(m_login.toClient());
        if (m_client->isClosed() || (m_isClosing && m_client->unsentBytes() == 0)) {
            close();
        } else if (!m_grant && !m_isClosing) {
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
    m_login.toClient() = std::move(m_session->toClient());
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
    if (m_services.connections.erase(m_key) > 0 && m_grant) {
        --m_services.admitted;
    }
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
    if (m_grant && !isStillGranted()) {
        handle([this] {
            refuse(Diagnostic::fatal(sqlstate::adminShutdown, "the operator has changed this agent's login or target"));
        });
    } else if (m_session) {
        m_host->reconfigure();
    }
}

void Connection::shutDown()
{
    const auto alive = shared_from_this();
    handle([this] { refuse(Diagnostic::fatal(sqlstate::adminShutdown, "the gate is shutting down")); });
    close();
}

} // namespace countersign::server
