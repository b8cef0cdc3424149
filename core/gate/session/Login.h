#pragma once

#include "wire/Backend.h"
#include "wire/Scram.h"
#include "wire/Startup.h"

#include <functional>

namespace countersign::session {

/// A client that has proved who it is.
struct Identity {
    std::string user;
    std::string database;
    std::string application;
    /// All else that it asked for at start-up, found to be harmless.
    wire::Parameters settings;
};

/// A connection from its first byte to the end of SCRAM, as a state machine with no sockets.
class Login {
public:
    struct NeedsBytes {};
    /// Send what is pending, shake hands, then call tlsEstablished.
    struct StartTls {};
    /// The error has been added to what is pending.
    struct Denied {
        std::string user;
        std::string reason;
        bool isWrongPassword = false;
    };
    using Event = std::variant<NeedsBytes, StartTls, wire::CancelRequest, Identity, Denied>;

    struct Rules {
        bool offersTls = false;
        bool requiresTls = false;
        /// The user's verifier or a decoy, or the fatal error for a user who may not try now.
        std::function<std::variant<wire::Verifier, wire::Diagnostic>(const std::string& user)> verifierFor;
    };

    explicit Login(Rules rules);

    Event receive(std::string_view bytes);
    void tlsEstablished(std::optional<std::string> certificateHash);
    /// Turns the client away, even one that has proved who it is.
    Event deny(const wire::Diagnostic& error);

    std::string& toClient() { return m_toClient; }
    /// What the client sent after the login.
    [[nodiscard]] const std::string& surplus() const { return m_input; }

private:
    enum class Stage { Startup, FirstMessage, FinalMessage };

    std::optional<Event> step();
    std::optional<Event> handle(const wire::StartupPacket& packet);
    void begin(const wire::StartupMessage& startup);
    std::optional<Event> authenticate(std::string_view body);

    Rules m_rules;
    Stage m_stage = Stage::Startup;
    std::string m_input;
    std::string m_toClient;
    bool m_hasAskedForTls = false;
    bool m_hasAskedForGss = false;
    bool m_isEncrypted = false;
    std::optional<std::string> m_certificateHash;
    std::optional<wire::ScramServer> m_scram;
    Identity m_identity;
};

} // namespace countersign::session
