#pragma once

#include "control/Client.h"
#include "os/Process.h"
#include "os/TemporaryDirectory.h"
#include "signing/Decide.h"

#include <set>

namespace countersign::test {

struct GateOptions {
    model::Mode mode = model::Mode::Strict;
    std::string environment = "production";
    std::string holdTimeout = "2m";
    std::string requestLifetime = "24h";
    std::string receiptLifetime = "1h";
    std::string blockingTimeout = "1s";
    unsigned approvals = 1;
    /// Off unless asked for, since a twin costs an initdb.
    bool hasTwin = false;
    /// Further lines for the top of the file, for `[targets.app]`, and for whole tables at the end.
    std::string topToml;
    std::string targetToml;
    std::string extraToml;
    /// The text of the target's rules file. Absent for a target that names none.
    std::optional<std::string> accessRules;
};

/// A request as an approver gets it.
struct HeldRequest {
    model::RequestId id;
    /// Its exact bytes.
    std::string document;
    model::Request request;
};

/// The real countersign-gate, on a free loopback port and in a temporary folder, with the target `app`, the agent
/// `assistant` and the approver `alice`. Waiting blocks the caller, and what goes wrong is thrown with the gate's log.
class Gate {
public:
    using Options = GateOptions;

    static constexpr const char* target = "app";
    static constexpr const char* agent = "assistant";
    static constexpr const char* password = "assistant-password";
    static constexpr const char* approver = "alice";

    /// Returns once the gate answers.
    explicit Gate(std::string targetUrl, const Options& options = {});

    /// What the agent is given.
    [[nodiscard]] std::string url() const;
    [[nodiscard]] std::uint16_t port() const { return m_port; }
    [[nodiscard]] const std::filesystem::path& folder() const { return m_folder.path(); }
    [[nodiscard]] std::filesystem::path configFile() const { return folder() / "gate.toml"; }
    [[nodiscard]] std::filesystem::path approversFile() const { return folder() / "allowed_signers"; }
    [[nodiscard]] std::filesystem::path rulesFile() const { return folder() / "access.toml"; }
    [[nodiscard]] std::filesystem::path socket() const { return folder() / "control.sock"; }
    [[nodiscard]] std::filesystem::path ledger() const { return folder() / "state" / "ledger.sqlite"; }
    [[nodiscard]] std::string log() const;
    [[nodiscard]] pid_t processId() const { return m_process->id(); }
    [[nodiscard]] bool isRunning() { return m_process && m_process->isRunning(); }

    /// Alice has two enrolled keys: one in memory, and one that ssh-keygen made.
    [[nodiscard]] const signing::SigningKey& key() const { return m_key; }
    [[nodiscard]] std::filesystem::path sshKeyFile() const { return folder() / "alice"; }

    /// Writes the configuration afresh, for the next reload or start.
    void configure(const Options& options) const;
    /// Adds a line to the approvers' file, and reloads.
    void enrol(const std::string& name, const signing::PublicKey& key);
    /// Returns once the gate has recorded the new configuration.
    void reload();
    /// Returns the exit status.
    int stop(int signal = SIGTERM);
    void start();
    void restart(int signal = SIGTERM);

    [[nodiscard]] control::Client connect() const { return control::Client(socket()); }
    /// Waits for the oldest pending request that this has not returned before.
    HeldRequest nextPending();
    /// The record, once the request is in that state. Throws at once if it has ended in another.
    model::RequestRecord awaitState(const model::RequestId& id, model::RequestState state) const;
    [[nodiscard]] model::RequestRecord record(const model::RequestId& id) const;

    /// Alice's receipt, not yet sent.
    [[nodiscard]] model::Receipt sign(const HeldRequest& held, const signing::Choice& choice) const;
    /// Both throw unless the gate accepts the decision.
    void approve(const HeldRequest& held, std::optional<std::int64_t> maxRows = std::nullopt) const;
    void reject(const HeldRequest& held, const std::string& reason = "Not now") const;

    /// The `countersign` program, with COUNTERSIGN_SOCKET and COUNTERSIGN_URL set for this gate.
    [[nodiscard]] os::Command command(std::vector<std::string> arguments) const;
    os::Completion countersign(std::vector<std::string> arguments, std::string input = {}) const;

private:
    void decide(const HeldRequest& held, const signing::Choice& choice) const;
    void await(const std::string& what, const std::function<bool()>& isDone) const;
    [[noreturn]] void fail(const std::string& what) const;

    std::string m_targetUrl;
    os::TemporaryDirectory m_folder{"countersign-gate"};
    std::uint16_t m_port;
    std::string m_verifier;
    signing::SigningKey m_key = signing::SigningKey::generate();
    std::set<model::RequestId> m_seen;
    std::optional<os::Process> m_process;
};

} // namespace countersign::test
