#pragma once

#include "os/Executor.h"
#include "review/Review.h"
#include "session/Redaction.h"
#include "session/Terms.h"
#include "signing/VerifiedReceipt.h"
#include "wire/Backend.h"

namespace countersign::session {

class Desk;
class KnownReads;
class RunDesk;

struct SharedCatalog {
    /// Never null.
    std::shared_ptr<const catalog::Snapshot> snapshot;
    bool isCurrent = false;
};

/// Each has threads of its own, so that one kind of slow work cannot hold up another.
enum class Lane { Parsing, Probing, Reviewing };

enum class Blocking { Nothing, ByLock, ByAdvisoryLock, Unknown };

/// Absent on success; otherwise the cause.
using Trouble = std::optional<std::string>;

using Ruling = std::variant<signing::VerifiedReceipt, wire::Diagnostic>;
using Superseded = std::function<void(const model::RequestId& successor)>;
/// Shared, because a statement may be large.
using SubjectPointer = std::shared_ptr<const review::Subject>;
using BackendJob = std::function<void(postgres::Backend&)>;

struct Admission {
    model::RequestId id;
    bool needsReview = true;
};

/// All that a session needs from the rest of the gate. Unless it says otherwise, any thread may call a callback.
class Host {
public:
    virtual ~Host() = default;

    [[nodiscard]] virtual const Terms& terms() const = 0;
    /// Who has frozen the agent, and why. Unlike the terms, it holds from one moment to the next, even within a unit.
    [[nodiscard]] virtual std::optional<std::string> whyFrozen() const = 0;
    [[nodiscard]] virtual std::chrono::steady_clock::time_point now() const = 0;
    [[nodiscard]] virtual os::Time wallClock() const = 0;
    /// Runs a job on the session's thread and then calls Session::advance, or drops the job if the session is gone.
    virtual os::Executor executor() = 0;
    virtual void offload(Lane lane, os::Job job) = 0;
    [[nodiscard]] virtual Redactor redactor() const = 0;
    virtual Desk& desk() = 0;

    [[nodiscard]] virtual SharedCatalog catalog() const = 0;
    /// Finishes once the shared catalog is at least as new as this call.
    virtual void refreshCatalog(std::function<void(Trouble)> done) = 0;
    virtual void invalidateCatalog() = 0;
    /// Those of the shared catalog, or null while that is not current. Not to be kept.
    virtual KnownReads* knownReads() = 0;

    /// `rules` names the standing rules that pass it, if the mode does not.
    virtual void recordWrite(std::vector<model::Statement> statements, std::vector<std::string> rules,
                             std::function<void(Trouble)> durable) = 0;
    virtual void recordRead(std::vector<model::Statement> statements, std::function<void(Trouble)> durable) = 0;
    virtual void countRead(const std::string& shape) = 0;
    virtual void recordRefusal(std::vector<model::Statement> statements, const wire::Diagnostic& error) = 0;

    /// Both callbacks are called on the session's thread, and never after leave or withdraw. `superseded` names the
    /// request that the session waits for from then on, and owes a review. It records its own refusal.
    virtual std::variant<Admission, wire::Diagnostic>
    open(const SubjectPointer& subject, std::function<void(Ruling)> ruled, Superseded superseded) = 0;
    /// Says whether the request is on disk. Until then a crash would forget it, so a waiting client is not told its id.
    virtual void whenOpened(const model::RequestId& id, std::function<void(bool isRecorded)> done) = 0;
    /// Reviews on a connection of the gate's own, under the present access rules, whether or not the session lasts.
    virtual void review(SubjectPointer subject, std::function<void(model::Evidence)> done) = 0;
    /// The same work, for the session to run on the client's own backend.
    virtual BackendJob reviewer(SubjectPointer subject, std::function<void(model::Evidence)> done) = 0;
    /// Hands a request its evidence, whether or not the session lasts.
    virtual std::function<void(model::Evidence)> completer(const model::RequestId& id) = 0;
    virtual void leave(const model::RequestId& id) = 0;
    virtual void withdraw(const model::RequestId& id, std::string reason) = 0;
    virtual void finish(const model::RequestId& id, model::Outcome outcome, os::Job recorded) = 0;
    virtual RunDesk& runDesk() = 0;

    /// Finishes once the target has signalled the session's backend.
    virtual void cancelOnTarget(os::Job done) = 0;
    /// Whether the backend has kept another connection waiting for longer than the gate allows.
    virtual void checkBlocking(int processId, std::function<void(Blocking)> done) = 0;
};

} // namespace countersign::session
