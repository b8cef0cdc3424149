#include "server/Entrance.h"

#include "config/Lookups.h"
#include "session/Errors.h"
#include "wire/SqlState.h"

#include <spdlog/spdlog.h>

namespace countersign::server {

Entrance::Entrance(Services& services, std::string address, bool isLocal)
    : m_services(services)
    , m_address(std::move(address))
    , m_login({services.tls.has_value(), !isLocal, [this](const std::string& user) { return verifierFor(user); }})
{
}

session::Login::Event Entrance::receive(std::string_view bytes)
{
    auto event = m_login.receive(bytes);
    if (const auto* proved = std::get_if<session::Identity>(&event)) {
        event = admit(*proved);
    }
    if (const auto* denied = std::get_if<session::Login::Denied>(&event)) {
        record(*denied);
    }
    return event;
}

std::variant<wire::Verifier, wire::Diagnostic> Entrance::verifierFor(const std::string& user)
{
    const auto& config = m_services.config;
    if (isLockedOut(user)) {
        return wire::Diagnostic::fatal(
            wire::sqlstate::programLimitExceeded,
            fmt::format("{} failed logins in a minute is the gate's limit", config.limits.loginAttempts),
            "Check the password, and try again in a minute.");
    }
    const auto agent = config.agents.find(user);
    if (agent == config.agents.end()) {
        // An agent can have any password digested, but no password holds a NUL.
        return wire::Verifier::decoy(m_services.key.keyedDigest('\0' + std::string("decoy verifiers")), user);
    }
    if (m_verifier.empty()) {
        m_verifier = agent->second.verifier;
    }
    return wire::Verifier::parse(m_verifier).value();
}

bool Entrance::isLockedOut(const std::string& user) const
{
    return m_services.throttle.failures(m_address, user, std::chrono::steady_clock::now()) >=
           m_services.config.limits.loginAttempts;
}

bool Entrance::allows(const Grant& grant) const
{
    const auto& config = m_services.config;
    const auto& identity = grant.identity;
    return config::mayReach(config, identity.user, identity.database) &&
           config.agents.at(identity.user).verifier == grant.verifier &&
           config.targets.at(identity.database).url == grant.url;
}

session::Login::Event Entrance::admit(session::Identity identity)
{
    auto route = m_services.runs.route(identity.user, identity.database);
    if (route) {
        identity.database = route->target;
    }
    const auto& config = m_services.config;
    const auto target = config.targets.find(identity.database);
    Grant grant{identity, m_verifier, target == config.targets.end() ? "" : target->second.url, std::move(route)};
    if (!allows(grant)) {
        return m_login.deny(
            wire::Diagnostic::fatal(wire::sqlstate::invalidCatalogName,
                                    fmt::format("the agent \"{}\" has no target of that name", identity.user),
                                    "Give the name of one of the agent's targets as the database."));
    }
    if (m_services.admitted >= config.limits.connections) {
        return m_login.deny(
            wire::Diagnostic::fatal(wire::sqlstate::programLimitExceeded,
                                    fmt::format("{} connections is the gate's limit", config.limits.connections),
                                    "Close the connections that you no longer need."));
    }
    if (!grant.runRoute || !grant.runRoute->clone) {
        auto& budget = m_services.targets.at(identity.database).connections->budget();
        m_place = budget.tryTake(ConnectionBudget::Use::Agent);
        if (!m_place) {
            const auto shortage = budget.describeShortage();
            spdlog::warn("Target {}: refused a connection of {}, since {}", identity.database, identity.user, shortage);
            return m_login.deny(wire::Diagnostic::fatal(wire::sqlstate::programLimitExceeded, shortage,
                                                        "Close the connections that you no longer need."));
        }
    }
    m_grant = std::move(grant);
    ++m_services.admitted;
    return identity;
}

void Entrance::record(const session::Login::Denied& denied)
{
    // Once a user is locked out, an entry for each try would only fill the ledger.
    if (isLockedOut(denied.user)) {
        m_services.lockouts.count(m_address, denied.user);
    } else if (!denied.user.empty()) {
        m_services.ledger.append(ledger::LoginFailed{denied.user, m_address, denied.reason});
    }
    if (denied.isWrongPassword) {
        m_services.throttle.addFailure(m_address, denied.user, std::chrono::steady_clock::now());
    }
}

void Entrance::connect(const os::Executor& post, std::function<void(std::shared_ptr<Upstream>)> connected,
                       std::function<void(wire::Diagnostic)> failed)
{
    const auto fail = [post, report = std::move(failed), name = identity().database](const std::string& cause) {
        spdlog::warn("Could not reach the target {}: {}", name, cause);
        post([report, cause] { report(session::errors::asFatal(session::errors::targetUnreachable(cause))); });
    };
    const auto clone = runRoute() ? runRoute()->clone : nullptr;
    const auto& destination = clone ? *clone : m_services.targets.at(identity().database);
    const auto open = [post, fail, report = std::move(connected), url = destination.url, client = identity(),
                       isClone = clone != nullptr, own = destination.connections, place = std::exchange(m_place, {})] {
        try {
            const auto upstream = std::make_shared<Upstream>(url, client, own->route(), place);
            if (isClone) {
                twin::limitMemoryOf(upstream->processId());
            }
            post([report, upstream] { report(upstream); });
        } catch (const std::exception& error) {
            fail(error.what());
        }
    };
    auto& workers = m_services.workers.connecting;
    const auto& catalog = destination.catalog;
    if (catalog->get().snapshot) {
        return workers.post(open);
    }
    catalog->refresh(
        [&workers, open, fail](const session::Trouble& trouble) { trouble ? fail(*trouble) : workers.post(open); });
}

void Entrance::leave()
{
    if (std::exchange(m_grant, std::nullopt)) {
        --m_services.admitted;
    }
}

} // namespace countersign::server
