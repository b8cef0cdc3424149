#pragma once

#include "session/Host.h"
#include "session/Pipeline.h"
#include "wire/Startup.h"

namespace countersign::session {

/// A logged-in client and its connection to the target, as a state machine with no sockets: bytes go in, and bytes
/// are left to be sent. It takes one unit at a time, and belongs to one thread.
class Session {
public:
    /// `parameters` are those that the target reported at start-up, and `startupSettings` the client's own.
    Session(Host& host, ServerParameters parameters, const wire::Parameters& startupSettings);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    /// Leaves the request that it waits for, and gives those that it has run their outcome.
    ~Session();

    void receiveFromClient(std::string_view bytes);
    /// Throws wire::ProtocolError if the target makes no sense.
    void receiveFromServer(std::string_view bytes);
    /// Carries on after a job of the host's executor.
    void advance();
    /// To be called a few times a second while isHolding().
    void tick();
    void cancel();
    void loseTarget();
    /// Ends the session with a last word to the client.
    void close(const wire::Diagnostic& error);

    /// What is still to be sent. The caller removes what it sends.
    std::string& toClient();
    std::string& toServer();

    [[nodiscard]] bool isOver() const;
    [[nodiscard]] bool isHolding() const;
    /// It has enough of the client's bytes for now.
    [[nodiscard]] bool isSaturated() const;
    /// The server's next reply is for the gate, so a client that does not read must not hold it up.
    [[nodiscard]] bool awaitsOwnReply() const;
    /// Approved work is under way, whose true outcome is worth waiting for even if the client leaves.
    [[nodiscard]] bool isRunningApproved() const;

private:
    class Machine;
    std::unique_ptr<Machine> m_machine;
};

} // namespace countersign::session
