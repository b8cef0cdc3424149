#pragma once

#include "server/AgentDesk.h"
#include "server/Services.h"
#include "server/Upstream.h"

namespace countersign::server {

session::Redactor redactorOf(const Services& services);

/// Connects one session to the queue, the ledger, the catalog and the workers.
class SessionHost : public session::Host {
public:
    using Queued = std::variant<queue::Admission, queue::Refusal>;

    SessionHost(Services& services, const session::Identity& identity, const Upstream& upstream, os::Executor executor);

    /// Takes the terms from the present configuration, which must still have the target.
    void reconfigure();
    /// Before the session starts, for a client that came by one of the names of a migration tool's run.
    void follow(const RunRoute& route);

    [[nodiscard]] const session::Terms& terms() const override { return m_terms; }
    [[nodiscard]] std::optional<std::string> whyFrozen() const override;
    [[nodiscard]] std::chrono::steady_clock::time_point now() const override;
    [[nodiscard]] os::Time wallClock() const override { return os::now(); }
    os::Executor executor() override { return m_executor; }
    void offload(session::Lane lane, os::Job job) override;
    [[nodiscard]] session::Redactor redactor() const override { return redactorOf(m_services); }
    session::Desk& desk() override { return m_desk; }

    [[nodiscard]] session::SharedCatalog catalog() const override;
    void refreshCatalog(std::function<void(session::Trouble)> done) override;
    void invalidateCatalog() override;
    session::KnownReads* knownReads() override { return m_target.catalog->knownReads(); }

    void recordWrite(std::vector<model::Statement> statements, std::vector<std::string> rules,
                     std::function<void(session::Trouble)> durable) override;
    void recordRead(std::vector<model::Statement> statements, std::function<void(session::Trouble)> durable) override;
    void countRead(const std::string& shape) override;
    void recordRefusal(std::vector<model::Statement> statements, const wire::Diagnostic& error) override;

    std::variant<session::Admission, wire::Diagnostic> open(const session::SubjectPointer& subject,
                                                            std::function<void(session::Ruling)> ruled,
                                                            session::Superseded superseded) override;
    void whenOpened(const model::RequestId& id, std::function<void(bool)> done) override;
    void review(session::SubjectPointer subject, std::function<void(model::Evidence)> done) override;
    session::BackendJob reviewer(session::SubjectPointer subject, std::function<void(model::Evidence)> done) override;
    std::function<void(model::Evidence)> completer(const model::RequestId& id) override;
    void leave(const model::RequestId& id) override;
    void withdraw(const model::RequestId& id, std::string reason) override;
    void finish(const model::RequestId& id, model::Outcome outcome, os::Job recorded) override;
    session::RunDesk& runDesk() override { return m_services.runs; }

    void cancelOnTarget(os::Job done) override;
    void checkBlocking(int processId, std::function<void(session::Blocking)> done) override;

private:
    virtual Queued enqueue(const session::SubjectPointer& subject, queue::Waiter waiter);

    Services& m_services;
    Target m_target;
    std::function<void()> m_canceller;
    os::Executor m_executor;
    session::Terms m_terms;
    AgentDesk m_desk;
};

} // namespace countersign::server
