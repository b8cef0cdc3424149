#pragma once

#include "control/Messages.h"
#include "ledger/Reader.h"
#include "os/WorkerPool.h"
#include "server/Answer.h"
#include "server/ControlServer.h"
#include "server/HistoryService.h"

namespace countersign::server {

/// Answers the control protocol's calls, with no sockets. It belongs to the queue's thread, and leaves the ledger and
/// large replies to a thread of its own.
class ControlService {
public:
    /// Takes a whole frame. It is called once, on either thread.
    using Respond = std::function<void(std::string)>;

    ControlService(queue::Queue& queue, oversight::GapRegister& gaps, ControlServer::Options options);

    [[nodiscard]] oversight::GapRegister& gaps() const { return m_gaps; }

    void serve(const control::Call& call, const Respond& respond);

private:
    void answerAside(std::uint64_t serial, Answer answer, Respond respond);
    void serveAccess(const control::Call& call, const Respond& respond) const;
    void decide(std::uint64_t serial, const control::Decide& call, const Respond& respond);

    [[nodiscard]] control::GateInfo gateInfo() const;
    [[nodiscard]] control::RequestList undecided() const;
    [[nodiscard]] Answer installation() const;
    [[nodiscard]] Answer history(const control::ListHistory& page) const;
    [[nodiscard]] Answer request(const model::RequestId& id) const;
    [[nodiscard]] Answer digest(std::optional<os::Time> since) const;

    queue::Queue& m_queue;
    oversight::GapRegister& m_gaps;
    ControlServer::Options m_options;
    HistoryService m_history{m_options.ledger, m_queue};
    ledger::Reader m_reader;
    os::WorkerPool m_thread{1};
};

} // namespace countersign::server
