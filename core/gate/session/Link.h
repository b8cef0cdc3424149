#pragma once

#include "session/Awaited.h"
#include "session/Host.h"
#include "session/Loan.h"
#include "session/Pipeline.h"
#include "session/Task.h"
#include "session/Wakeup.h"

namespace countersign::session {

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

    template <typename Value>
    auto readyOrInterrupted(const Awaited<Value>& awaited)
    {
        return m_wakeup.until([this, &awaited] { return awaited.isReady() || isInterrupted(); });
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
