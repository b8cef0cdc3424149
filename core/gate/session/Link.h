#pragma once

#include "session/Host.h"
#include "session/Loan.h"
#include "session/Pipeline.h"
#include "session/Task.h"
#include "session/Wakeup.h"

namespace countersign::session {

/// A value that another thread will provide.
template <typename Value>
class Awaited {
public:
    [[nodiscard]] std::function<void(Value)> provider(os::Executor sessionThread) const
    {
        return [slot = m_slot, post = std::move(sessionThread)](Value value) {
            post([slot, provided = std::move(value)]() mutable { *slot = std::move(provided); });
        };
    }

    [[nodiscard]] bool isReady() const { return m_slot->has_value(); }
    Value take() { return std::move(**m_slot); }

private:
    std::shared_ptr<std::optional<Value>> m_slot = std::make_shared<std::optional<Value>>();
};

using LoanJob = std::function<void(Loan&)>;

/// The ways in which the parts of a session wait: for the server, for a worker, and for the rest of the gate.
class Link {
public:
    Link(Host& host, std::string ownName, ServerParameters parameters);

    Host& host() { return m_host; }
    Pipeline& pipeline() { return m_pipeline; }
    Wakeup& wakeup() { return m_wakeup; }

    /// Until the server owes nothing, or wants the rows of a COPY.
    auto settled()
    {
        m_pipeline.flush();
        return m_wakeup.until([this] { return m_pipeline.isDrained() || m_pipeline.isCopyingIn(); });
    }

    template <typename Value>
    auto ready(const Awaited<Value>& awaited)
    {
        return m_wakeup.until([&awaited] { return awaited.isReady(); });
    }

    /// Until the server has reported its transaction status and any changed parameters.
    Task<> synced();

    /// Runs a job on a worker, and rethrows what it throws. The job must own all that it touches.
    Task<> offload(Lane lane, os::Job job);

    /// Lends the backend as it is, and to the job's end. It must be inside a transaction block.
    Task<> lend(LoanJob job);

    /// Lends the backend read-only, and undoes whatever the job leaves behind. An interruption cuts it short.
    Task<> probe(bool isInBlock, Lane lane, LoanJob job);

    /// Makes the present unit end with this error, at the next point where it can.
    void interrupt(wire::Diagnostic error);
    [[nodiscard]] bool isInterrupted() const { return m_interruption.has_value(); }
    /// Throws errors::Abort if the unit has been interrupted or has failed.
    void checkContinuing() const;

    /// Interrupts the unit, and the server too if it is working on it.
    void cancel();
    /// Waits for a cancel that is still on its way, which would otherwise hit the next unit.
    Task<> endUnit();

private:
    Task<> serve(Lane lane, LoanJob job, bool isInterruptible);

    Host& m_host;
    Pipeline m_pipeline;
    Wakeup m_wakeup;
    std::optional<wire::Diagnostic> m_interruption;
    std::size_t m_cancelsInFlight = 0;
};

} // namespace countersign::session
