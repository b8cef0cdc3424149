#pragma once

#include "control/Messages.h"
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

    void start();
    void stop();

    /// Adds a pending request, or with `state` Reviewing one that has no document yet.
    model::RequestId hold(model::Request request, model::RequestState state = model::RequestState::Pending);
    model::RequestRecord& record(const model::RequestId& id);
    void announce(const model::RequestId& id);
    void close(const model::RequestId& id, const model::Outcome& outcome);

    void refuseReceipts(const std::string& message) { m_refusal = {signing::RefusalCause::NotRecorded, message}; }

private:
    void serve(QLocalSocket* client);
    control::ReplyBody answer(const control::CallBody& call);
    control::ReplyBody decide(const control::Decide& call);
    control::RequestList history(const control::ListHistory& page) const;

    os::TemporaryDirectory m_folder;
    signing::SigningKey m_key = signing::SigningKey::generate();
    control::GateInfo m_info;
    std::optional<signing::Refusal> m_refusal;
    /// Newest first.
    std::vector<model::RequestRecord> m_records;
    std::unique_ptr<QLocalServer> m_server;
};

} // namespace countersign::test
