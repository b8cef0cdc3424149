#pragma once

#include "session/Drafter.h"

namespace countersign::session {

/// One held unit, from the drafting of its request to the operator's ruling. Destroying it leaves the request.
class Hold {
public:
    Hold(Link& link, Transaction& transaction, Drafter& drafter, Runner& runner);
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold();

    /// Throws errors::Abort if the wait is cut short.
    Task<Ruling> obtainRuling(std::shared_ptr<const Batch> batch, std::shared_ptr<const Examination> examination);

    /// To be called a few times a second.
    void tick();
    [[nodiscard]] bool hasRequest() const { return !m_id.empty(); }

private:
    enum class Ending { Cancelled, TimedOut, Blocking, BlockingByAdvisoryLock, Unwatched };

    Task<> awaitRuling(SubjectPointer subject);
    /// Gives the client a notice that names the request, once that is on disk. The review does not wait for it.
    void announce(const wire::Diagnostic& notice);
    void watchLocks();
    void cutShort(Ending ending, wire::Diagnostic error);
    void releaseRequest();
    Task<> stopBlocking();

    Link& m_link;
    Host& m_host;
    Transaction& m_transaction;
    Drafter& m_drafter;
    Runner& m_runner;

    model::RequestId m_id;
    /// The queue knows of this session as the request's client.
    bool m_isWaiting = false;
    bool m_needsReview = false;
    /// Gives the latest notice, unless that has been done.
    os::Job m_giveNotice;
    std::optional<Ruling> m_ruling;
    Ending m_ending = Ending::Cancelled;
    std::chrono::steady_clock::time_point m_deadline;
    /// The backend's process, where it holds locks.
    std::optional<int> m_lockHolder;
    bool m_holdsAdvisoryLocks = false;
    std::optional<Awaited<Blocking>> m_blocking;
    /// In a row.
    unsigned m_failedChecks = 0;
};

} // namespace countersign::session
