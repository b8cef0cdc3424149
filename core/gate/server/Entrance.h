#pragma once

#include "server/Services.h"
#include "server/Upstream.h"

namespace countersign::server {

/// Admits one client: checks its login against the configuration, records a failure, and opens its way to the target.
class Entrance {
public:
    Entrance(Services& services, std::string address, bool isLocal);
    Entrance(const Entrance&) = delete;
    Entrance& operator=(const Entrance&) = delete;

    /// As Login::receive, but an Identity has also been granted its target and a place among the connections.
    session::Login::Event receive(std::string_view bytes);
    session::Login& login() { return m_login; }

    /// For a client that is admitted. Calls one of the two through `post`.
    void connect(const os::Executor& post, std::function<void(std::shared_ptr<Upstream>)> connected,
                 std::function<void(wire::Diagnostic)> failed);
    /// Gives up the client's place, if it has one.
    void leave();

    [[nodiscard]] bool hasAdmitted() const { return m_grant.has_value(); }
    /// The present configuration no longer lets the admitted client in.
    [[nodiscard]] bool isRevoked() const { return m_grant && !allows(*m_grant); }
    [[nodiscard]] const session::Identity& identity() const { return m_grant.value().identity; }
    [[nodiscard]] const std::optional<RunRoute>& runRoute() const { return m_grant.value().runRoute; }
    [[nodiscard]] const std::string& address() const { return m_address; }

private:
    /// A logged-in client and the grounds on which it was let in.
    struct Grant {
        session::Identity identity;
        std::string verifier;
        std::string url;
        /// Where it came by a name that a migration tool's run has. The identity then names the run's target.
        std::optional<RunRoute> runRoute;
    };

    std::variant<wire::Verifier, wire::Diagnostic> verifierFor(const std::string& user);
    [[nodiscard]] bool isLockedOut(const std::string& user) const;
    [[nodiscard]] bool allows(const Grant& grant) const;
    session::Login::Event admit(session::Identity identity);
    void record(const session::Login::Denied& denied);

    Services& m_services;
    std::string m_address;
    session::Login m_login;
    /// The one that the login began with, whatever a reload has done since.
    std::string m_verifier;
    std::optional<Grant> m_grant;
    /// Among the target's connections, until the one that it is for takes it over.
    ConnectionBudget::Place m_place;
};

} // namespace countersign::server
