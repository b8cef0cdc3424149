#pragma once

#include "config/Config.h"
#include "queue/Freezes.h"
#include "queue/Listeners.h"
#include "queue/LiveRecord.h"
#include "queue/Recorder.h"
#include "queue/Waiter.h"
#include "signing/VerifiedAct.h"

#include <deque>

namespace countersign::queue {

struct Ticket;

struct Admission {
    model::RequestId id;
    /// False where the draft joined an earlier request that already has its review.
    bool needsReview = true;
};

struct Acceptance {
    std::string approver;
    /// The request as the decision left it: still pending where more approvers are needed.
    model::RequestSummary summary;
};

using DecisionResult = std::variant<Acceptance, signing::Refusal>;

/// The life of every request that has not ended. It belongs to one thread, the one that the executor stands for.
/// Whatever the ledger cannot record ends its request, so that nothing runs unrecorded.
class Queue {
public:
    /// It must not change the queue.
    using Listener = std::function<void(const model::RequestSummary&)>;

    /// Closes the requests that an earlier gate left open, or throws ledger::LedgerError. `gate` is the fingerprint of
    /// the gate's key. It admits nothing until configure() has been called.
    Queue(ledger::Ledger& ledger, std::string gate, os::Executor executor, os::Clock clock = os::now);

    /// Applies and records a configuration, at the start and at each reload. Requests that it no longer allows end.
    /// `settings` is what the ledger says of it, besides who may do what.
    void configure(const config::Config& config, signing::Approvers approvers,
                   std::vector<ledger::Setting> settings = {});
    /// The same, where only the approvers have changed.
    void enrol(signing::Approvers approvers);

    /// Fills in the draft's id, gate and times. An identical resend joins a request that no one is waiting for.
    std::variant<Admission, Refusal> open(model::Request draft, Waiter waiter, Reviewer reviewer = {});
    /// The same for an unattended request, whose review it starts. A resend joins it until it has ended.
    std::variant<Admission, Refusal> submit(model::Request draft, Reviewer reviewer, Dispatcher dispatcher);
    /// Says later whether the request is on disk. Only then does an id that was handed out survive a crash.
    void whenOpened(const model::RequestId& id, std::function<void(bool isRecorded)> done);
    /// Gives an approved, unattended request its client. If the draft is no longer the same, the request fails.
    std::variant<Admission, Refusal> attend(const model::RequestId& id, const model::Request& draft, Waiter waiter);
    /// All of a request but its evidence, for documentOf(). Null unless it still awaits its review.
    [[nodiscard]] std::shared_ptr<const model::Request> unreviewed(const model::RequestId& id) const;
    /// Fixes the request's bytes; it is pending once they are on disk. Only the first review of a request counts,
    /// and any other gives false.
    bool completeReview(const signing::RequestDocument& document);
    /// Withdraws a pending request in favour of a new one for the same statements, which takes over its client and is
    /// reviewed afresh. Gives nothing if the request is not pending.
    std::optional<model::RequestId> supersede(const model::RequestId& id);
    /// Its client went away or timed out, and must not name it again, since another may join it. The request stays,
    /// unless it was made in a transaction.
    void leave(const model::RequestId& id);
    /// Too late once the waiter has its receipt.
    void withdraw(const model::RequestId& id, std::string reason);
    /// The same from elsewhere than its waiter, which is told. `done` is called either way, once its record is current.
    void recall(const model::RequestId& id, std::string reason, os::Job done);
    /// Ends a run. `recorded` is called later, whether or not the ledger could take the outcome.
    void finish(const model::RequestId& id, model::Outcome outcome, std::function<void()> recorded = {});
    /// For a request that runs in parts: why it may begin no further one, as a sentence.
    [[nodiscard]] std::optional<std::string> whyLapsed(const model::RequestId& id);

    /// Every attempt is recorded before `done` is called.
    void decide(const model::RequestId& id, const model::Receipt& receipt, std::function<void(DecisionResult)> done);

    /// Takes a freeze or its lifting, which must be on disk. Says how many requests it withdrew.
    std::size_t enforce(const signing::VerifiedAct& act);
    [[nodiscard]] const Freezes& freezes() const { return m_freezes; }
    /// The names of all that are configured.
    [[nodiscard]] std::vector<std::string> agents() const;
    /// The listener is called when either of those may have changed, for as long as the result is kept.
    [[nodiscard]] std::shared_ptr<void> listenToFreezes(os::Job listener);

    /// Expires requests and receipts. To be called a few times a second.
    void tick();

    /// The requests that have not ended, newest first.
    [[nodiscard]] std::vector<model::RequestSummary> summaries() const;
    /// Absent once the request has ended, and the ledger has the whole of it.
    [[nodiscard]] std::optional<LiveRecord> record(const model::RequestId& id) const;
    [[nodiscard]] const signing::Approvers& approvers() const { return m_approvers; }
    [[nodiscard]] const std::filesystem::path& approversFile() const { return m_config.approvers; }

    /// The listener hears of each change to a request's summary, for as long as the result is kept.
    [[nodiscard]] std::shared_ptr<void> listen(Listener listener);

private:
    using TicketPtr = std::shared_ptr<Ticket>;

    [[nodiscard]] TicketPtr find(const model::RequestId& id) const;
    [[nodiscard]] std::optional<std::string> whyNotAllowed(const model::Request& request) const;
    /// When a client that starts to wait now gives up.
    [[nodiscard]] os::Time endOfHold() const;
    /// The request that the draft joins, or null if there is room for a new one.
    std::variant<TicketPtr, Refusal> placeFor(const model::Request& draft);
    Admission create(model::Request draft, std::optional<Waiter> waiter, Reviewer reviewer);
    Admission join(const TicketPtr& ticket, Waiter waiter);
    void startIfAwaited(const TicketPtr& ticket);
    void handOver(const TicketPtr& ticket);
    void expireIfDue(const TicketPtr& ticket);

    [[nodiscard]] signing::Verification judge(const model::RequestId& id, const model::Receipt& receipt) const;
    void accept(const TicketPtr& ticket, const signing::VerifiedReceipt& receipt,
                std::function<void(DecisionResult)> done);
    void reject(const TicketPtr& ticket, const signing::VerifiedReceipt& receipt, ledger::Ledger::Callback answer);

    void recordOpening(const TicketPtr& ticket, const ledger::RequestOpened& opening);
    /// For a request's later events. One that got to the disk without the opening would belong to no request.
    void append(const TicketPtr& ticket, ledger::Event event, ledger::Ledger::Callback continuation);
    /// Records the event, then shows it. If that fails the request ends, before `next` hears of it.
    void commit(const TicketPtr& ticket, ledger::Event event, ledger::Ledger::Callback next = {});
    /// What commit() does once the ledger has answered.
    void show(const TicketPtr& ticket, ledger::Event event, const ledger::Failure& failure);
    /// Does nothing to a request that is closing already. `refusal` is what a waiter is told.
    void close(const TicketPtr& ticket, model::Outcome outcome, Refusal::Kind refusal, os::Job closed = {});
    /// The same for one that is closing, and has no outcome yet.
    void conclude(const TicketPtr& ticket, const model::Outcome& outcome, Refusal::Kind refusal, os::Job closed);
    void recordOutcome(const TicketPtr& ticket, const model::Outcome& outcome, os::Job attempted);
    void recordConfiguration();
    void announce(Ticket& ticket);

    std::string m_gate;
    os::Clock m_clock;
    config::Config m_config;
    signing::Approvers m_approvers;
    std::vector<ledger::Setting> m_settings;
    /// The last one that the ledger was given, by this gate or an earlier one.
    std::optional<ledger::ConfigurationLoaded> m_lastConfiguration;
    /// Oldest first.
    std::vector<TicketPtr> m_tickets;
    /// The last few that ended, without their documents, so that a late decision can be told what happened.
    std::deque<model::RequestRecord> m_ended;
    /// Appends that failed, and are worth another try.
    std::vector<os::Job> m_retries;
    Listeners<model::RequestSummary> m_listeners;
    Listeners<> m_freezeListeners;
    Freezes m_freezes;
    Recorder m_recorder;
};

/// Takes time in proportion to the request's size, so it is not for the queue's thread. Throws model::FormatError.
signing::RequestDocument documentOf(model::Request unreviewed, model::Evidence evidence);

} // namespace countersign::queue
