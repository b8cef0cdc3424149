#include "server/Gate.h"

#include "config/ConnectionShares.h"
#include "hosting/Address.h"
#include "notify/DigestMailer.h"
#include "notify/WebhookPoster.h"
#include "os/Draft.h"
#include "postgres/Verification.h"
#include "server/AccessService.h"
#include "server/ActService.h"
#include "server/AuditService.h"
#include "server/Connection.h"
#include "server/ControlServer.h"
#include "server/Errand.h"
#include "server/HeapTrimmer.h"
#include "server/LoopbackCertificate.h"
#include "server/Settings.h"
#include "twin/Home.h"

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <spdlog/spdlog.h>

#include <fcntl.h>
#include <sys/resource.h>

namespace countersign::server {
namespace {

using asio::ip::tcp;

constexpr auto gateTickInterval = std::chrono::milliseconds(100);
/// Past this many sockets that have yet to log in, the rest wait in the kernel's backlog.
constexpr std::size_t mostPendingLogins = 500;

/// All that a reload reads, so that it applies either whole or not at all.
struct Setup {
    explicit Setup(const std::filesystem::path& file)
        : config(config::load(file))
        , approvers(signing::loadAllowedSigners(config.approvers))
    {
        if (config.tls) {
            tls.emplace(*config.tls);
        }
    }

    config::Config config;
    signing::Approvers approvers;
    std::optional<TlsContext> tls;
};

const std::filesystem::path& privateFolder(const std::filesystem::path& folder)
{
    if (std::filesystem::create_directories(folder)) {
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
    }
    return folder;
}

/// Of a gate that was killed. The caller has the ledger's lock, so no other gate is at work in the folder.
void clearRemains(const std::filesystem::path& stateDir)
{
    twin::Home::sweep(stateDir);
    os::Draft::sweep(stateDir);
    os::Draft::sweep(Lookout::baselineFolder(stateDir));
}

void allowManySockets()
{
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

tcp::acceptor listenOn(asio::io_context& context, const config::Endpoint& endpoint)
{
    try {
        return {context, tcp::endpoint(asio::ip::make_address(endpoint.address), endpoint.port)};
    } catch (const std::system_error& error) {
        throw std::runtime_error(
            fmt::format("cannot listen on {}:{}: {}", endpoint.address, endpoint.port, error.code().message()));
    }
}

std::shared_ptr<twin::Twin> startTwin(const config::Target& target, const std::filesystem::path& stateDir,
                                      const OwnConnections& connections)
{
    return std::make_shared<twin::Twin>(twin::Options{
        .targetUrl = target.url,
        .applicationName = connections.applicationName(),
        .stateDir = stateDir,
        .programs = target.postgresBin.value_or(""),
        .isEnabled = target.hasTwin,
        .report = [name = target.name](const std::string& news) { spdlog::info("Target {}: {}", name, news); }});
}

void logConnectionTerms(const config::Target& target)
{
    if (const auto limit = target.maxConnections) {
        spdlog::info("Target {}: the gate holds at most {} connections, {} of them for agents", target.name, *limit,
                     *limit - config::shares::reserved);
    }
    if (!postgres::verifiesServer(target.url) && !postgres::staysOnThisMachine(target.url)) {
        spdlog::warn("Target {}: neither its URL nor a `ca_file` has the server's certificate verified", target.name);
    }
}

class Gate {
public:
    Gate(std::filesystem::path configFile, Setup setup, const std::string& version)
        : m_configFile(std::move(configFile))
        , m_key(signing::GateKey::loadOrCreate(privateFolder(setup.config.stateDir) / "gate.key"))
        , m_ledger(ledger::pathIn(setup.config.stateDir), os::now, m_key.signingKey())
        , m_acceptor(listenOn(m_context, setup.config.listen))
        , m_queue(recordStart(version), m_key.fingerprint(), m_networkThread)
        , m_services{m_poller, m_networkThread, m_key, m_ledger, m_queue, m_gaps, m_workers, m_stop.get_token()}
    {
        clearRemains(setup.config.stateDir);
        apply(std::move(setup));
        m_lookout.awaitFirstLooks();
        m_control.emplace(m_context, m_queue, m_gaps,
                          ControlServer::Options{m_services.config.controlSocket, m_ledger.path(), m_key.publicKey(),
                                                 version, &m_access, &m_acts, &m_audit, &m_services.config,
                                                 std::filesystem::absolute(m_configFile).lexically_normal()});
    }

    void run()
    {
        spdlog::info("Gate {} is listening on {}:{}", m_key.fingerprint(), m_services.config.listen.address,
                     m_acceptor.local_endpoint().port());
        awaitSignal();
        tick();
        m_context.run();
    }

private:
    ledger::Ledger& recordStart(const std::string& version)
    {
        m_ledger.append(ledger::GateStarted{m_key.fingerprint(), version});
        return m_ledger;
    }

    void apply(Setup setup)
    {
        if (!setup.tls) {
            setup.tls.emplace(keepLoopbackCertificate(setup.config.stateDir));
        }
        auto settings = settingsOf(setup.config, m_key);
        m_queue.configure(setup.config, m_keyRoll.enrol(std::move(setup.approvers)), std::move(settings));
        m_mailer.configure(setup.config.digest);
        m_poster.configure(setup.config.webhook);
        std::map<std::string, Target> targets;
        for (const auto& [name, configured] : setup.config.targets) {
            logConnectionTerms(configured);
            const auto known = m_services.targets.find(name);
            if (known != m_services.targets.end() && known->second.url == configured.url) {
                // The functions that it trusts may have changed.
                known->second.catalog->invalidate(true);
                Target& kept = targets.insert(*known).first->second;
                kept.connections->budget().setLimit(configured.maxConnections);
                const auto& running = m_services.config.targets.at(name);
                if (running.hasTwin != configured.hasTwin || running.postgresBin != configured.postgresBin) {
                    kept.twin = startTwin(configured, setup.config.stateDir, *kept.connections);
                }
                continue;
            }
            const auto connections = std::make_shared<OwnConnections>(configured.url);
            connections->budget().setLimit(configured.maxConnections);
            targets[name] = {
                configured.url, connections,
                std::make_shared<CatalogCache>(connections, m_workers.watching.executor(), m_networkThread),
                startTwin(configured, setup.config.stateDir, *connections)};
            targets[name].project = hosting::recognize(configured.url).project;
        }
        for (const auto& [name, configured] : setup.config.targets) {
            targets.at(name).catalog->expectSecrets(configured.sensitive);
        }
        // Taking a twin down blocks.
        m_workers.reviewing.executor()([retired = std::exchange(m_services.targets, std::move(targets))] {});
        m_services.config = std::move(setup.config);
        m_services.tls = std::move(setup.tls);
        m_services.busyPoll.setEnabled(m_services.config.busyPolls);
        m_lookout.configure();
        m_services.runs.reconfigure();
        forEachConnection(&Connection::reconfigure);
        forEachErrand(&Errand::reconfigure);
    }

    void reload()
    {
        try {
            Setup setup(m_configFile);
            const auto& running = m_services.config;
            if (setup.config.listen != running.listen || setup.config.stateDir != running.stateDir ||
                setup.config.controlSocket != running.controlSocket) {
                throw config::ConfigError("a change of listen, state_dir or control_socket needs a restart");
            }
            apply(std::move(setup));
            spdlog::info("Reloaded the configuration");
        } catch (const std::exception& error) {
            spdlog::error("Keeping the previous configuration: {}", error.what());
        }
    }

    void stop()
    {
        spdlog::info("Stopping");
        m_stop.request_stop();
        m_control.reset();
        forEachConnection(&Connection::shutDown);
        forEachErrand(&Errand::shutDown);
        m_services.reads.flush();
        m_services.lockouts.flush();
        m_ledger.append(ledger::GateStopped{});
        m_context.stop();
    }

    void awaitSignal()
    {
        m_signals.async_wait([this](std::error_code, int signal) {
            signal == SIGHUP ? reload() : stop();
            awaitSignal();
        });
    }

    void tick()
    {
        m_queue.tick();
        m_services.runs.tick();
        m_gaps.tick();
        m_mailer.tick();
        m_trimmer.tick();
        m_services.reads.tick();
        m_services.lockouts.tick();
        forEachConnection(&Connection::tick);
        forEachErrand(&Errand::tick);
        accept();
        m_ticker.expires_after(gateTickInterval);
        m_ticker.async_wait([this](std::error_code) { tick(); });
    }

    /// After a failure, or with too many logins under way, it pauses until the next tick.
    void accept()
    {
        const auto pendingLogins = m_services.connections.size() + m_services.errands.size() - m_services.admitted;
        if (pendingLogins >= mostPendingLogins || std::exchange(m_isAccepting, true)) {
            return;
        }
        m_acceptor.async_accept([this](std::error_code error, tcp::socket socket) {
            m_isAccepting = false;
            if (error) {
                spdlog::warn("Could not accept a connection: {}", error.message());
                return;
            }
            const auto peer = socket.remote_endpoint(error).address();
            socket.set_option(tcp::no_delay(true), error);
            socket.set_option(tcp::socket::keep_alive(true), error);
            fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
            if (!error) {
                Connection::accept(m_services, socket.release(), peer.to_string(), peer.is_loopback());
            }
            accept();
        });
    }

    void forEachConnection(void (Connection::*action)())
    {
        // An action may close the connection, which takes it off the list.
        for (auto next = m_services.connections.begin(); next != m_services.connections.end();) {
            const auto connection = (next++)->second;
            ((*connection).*action)();
        }
    }

    void forEachErrand(void (Errand::*action)()) const
    {
        for (const auto& errand : std::set(m_services.errands)) {
            ((*errand).*action)();
        }
    }

    std::filesystem::path m_configFile;
    asio::io_context m_context{1};
    os::Executor m_networkThread = [this](os::Job job) { asio::post(m_context, std::move(job)); };
    Poller m_poller{m_context};
    asio::signal_set m_signals{m_context, SIGHUP, SIGINT, SIGTERM};
    asio::steady_timer m_ticker{m_context};
    signing::GateKey m_key;
    ledger::Ledger m_ledger;
    tcp::acceptor m_acceptor;
    bool m_isAccepting = false;
    queue::Queue m_queue;
    oversight::GapRegister m_gaps{m_ledger, m_networkThread};
    notify::DigestMailer m_mailer{m_ledger, m_key.fingerprint(), [this] { return m_gaps.gaps(); }};
    notify::WebhookPoster m_poster{m_ledger.path()};
    std::shared_ptr<void> m_posting = m_queue.listen([this](const auto& summary) { m_poster.follow(summary); });
    std::stop_source m_stop;
    Workers m_workers;
    HeapTrimmer m_trimmer{m_workers.probing.executor()};
    Services m_services;
    Lookout m_lookout{m_services};
    KeyRoll m_keyRoll{m_services};
    ActService m_acts{m_services, m_keyRoll, m_lookout};
    AccessService m_access{m_services};
    AuditService m_audit{m_ledger.path(), m_key.signingKey()};
    std::optional<ControlServer> m_control;
};

} // namespace

void runGate(const std::filesystem::path& configFile, const std::string& version)
{
    std::signal(SIGPIPE, SIG_IGN);
    allowManySockets();
    Gate(configFile, Setup(configFile), version).run();
}

} // namespace countersign::server
