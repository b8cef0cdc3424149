#pragma once

#include "control/Messages.h"
#include "model/Act.h"
#include "os/TemporaryDirectory.h"

#include <QLocalServer>

namespace countersign::test {

/// Speaks the control protocol and verifies receipts, for the states that a real gate cannot be put in at will.
class ScriptedGate {
public:
    ScriptedGate();

    std::filesystem::path socket() const { return m_folder.path() / "control.sock"; }

    /// Alice's, and enrolled from the start.
    const signing::SigningKey& key() const { return m_key; }
    signing::Approvers& approvers() { return m_info.approvers; }

    /// Goes on claiming its key, but signs with another.
    void loseKey() { m_gateKey = signing::SigningKey::generate(); }

    void start();
    void stop();

    /// Adds a pending request, or with `state` Reviewing one that has no document yet.
    model::RequestId hold(model::Request request, model::RequestState state = model::RequestState::Pending);
    model::RequestRecord& record(const model::RequestId& id);
    void announce(const model::RequestId& id);
    void close(const model::RequestId& id, const model::Outcome& outcome);

    void refuseReceipts(const std::string& message) { m_refusal = {signing::RefusalCause::NotRecorded, message}; }

    /// Replaces the open gaps, and announces that.
    void setGaps(std::vector<model::Gap> gaps);
    /// Until it is called with nothing, listing the gaps fails.
    void failGaps(std::optional<std::string> message) { m_gapsFailure = std::move(message); }

    /// Those that were verified and accepted.
    const std::vector<model::Act>& acts() const { return m_acts; }

    /// A CheckTarget goes unanswered until `answerCheck`.
    bool isChecking() const { return m_check.has_value(); }
    void answerCheck(control::ReplyBody answer);
    int greetings() const { return m_greetings; }

private:
    void serve(QLocalSocket* client);
    void broadcast(const control::Reply& reply);
    control::ReplyBody perform(const control::Perform& call);
    control::ReplyBody answer(const control::CallBody& call);
    control::ReplyBody decide(const control::Decide& call);
    control::RequestList history(const control::ListHistory& page) const;

    os::TemporaryDirectory m_folder;
    signing::SigningKey m_key = signing::SigningKey::generate();
    signing::SigningKey m_gateKey = signing::SigningKey::generate();
    control::GateInfo m_info;
    std::optional<signing::Refusal> m_refusal;
    /// Newest first.
    std::vector<model::RequestRecord> m_records;
    std::vector<model::Gap> m_gaps;
    std::optional<std::string> m_gapsFailure;
    std::vector<model::Act> m_acts;
    std::optional<std::uint64_t> m_check;
    int m_greetings = 0;
    std::unique_ptr<QLocalServer> m_server;
};

} // namespace countersign::test
