#include "session/Hold.h"

#include "session/Errors.h"

namespace countersign::session {
namespace {

/// One lost connection should not cost a transaction, but locks that nobody watches must not stay.
constexpr unsigned mostFailedLockChecks = 3;

} // namespace

Hold::Hold(Link& link, Transaction& transaction, Drafter& drafter, Runner& runner)
    : m_link(link)
    , m_host(link.host())
    , m_transaction(transaction)
    , m_drafter(drafter)
    , m_runner(runner)
{
}

Hold::~Hold()
{
    if (m_isWaiting) {
        m_host.leave(m_id);
    } else if (m_ruling && std::holds_alternative<signing::VerifiedReceipt>(*m_ruling)) {
        m_host.finish(m_id, {model::RequestState::Failed, "The client left before anything was sent."}, {});
    }
}

Task<Ruling> Hold::obtainRuling(std::shared_ptr<const Batch> batch, std::shared_ptr<const Examination> examination)
{
    const auto drafted = co_await m_drafter.draft(batch, examination);
    const SubjectPointer subject = drafted->subject;
    const auto& request = subject->request;

    const auto ruled = [this, wake = m_host.executor()](Ruling ruling) {
        m_isWaiting = false;
        m_ruling = std::move(ruling);
        wake([] {});
    };
    const auto superseded = [this, wake = m_host.executor()](const model::RequestId& successor) {
        m_id = successor;
        m_needsReview = true;
        wake([] {});
    };
    const auto admission = m_host.open(subject, ruled, superseded);
    if (const auto* refusal = std::get_if<wire::Diagnostic>(&admission)) {
        co_return *refusal;
    }
    m_id = std::get<Admission>(admission).id;
    m_needsReview = std::get<Admission>(admission).needsReview;
    m_isWaiting = true;
    m_deadline = m_host.now() + m_host.terms().holdTimeout;
    m_holdsAdvisoryLocks = drafted->facts.holdsAdvisoryLocks;
    if (request.transaction || m_holdsAdvisoryLocks) {
        m_lockHolder = drafted->facts.processId;
    }
    announce(errors::heldNotice(m_id, request));

    std::exception_ptr exception;
    try {
        co_await awaitRuling(subject);
    } catch (...) {
        exception = std::current_exception();
    }
    if (!exception) {
        co_return *std::exchange(m_ruling, std::nullopt);
    }
    releaseRequest();
    if (m_ending != Ending::Cancelled && m_ending != Ending::TimedOut) {
        co_await stopBlocking();
    }
    // The error names the request too, and may neither overtake the notice nor wait for the disk.
    m_giveNotice();
    std::rethrow_exception(exception);
}

Task<> Hold::awaitRuling(SubjectPointer subject)
{
    for (auto announced = m_id; !m_ruling;) {
        if (announced != m_id) {
            announce(errors::supersededNotice(std::exchange(announced, m_id), m_id));
        }
        if (std::exchange(m_needsReview, false)) {
            auto complete = m_host.completer(m_id);
            co_await m_drafter.startReview(subject, std::move(complete));
        }
        co_await m_link.wakeup().until([this] { return m_ruling || m_needsReview || m_link.isInterrupted(); });
        if (!m_ruling) {
            m_link.checkContinuing();
        }
    }
}

void Hold::announce(const wire::Diagnostic& notice)
{
    m_giveNotice = [&pipeline = m_link.pipeline(), notice, isGiven = std::make_shared<bool>()] {
        if (!std::exchange(*isGiven, true)) {
            pipeline.remark(notice);
        }
    };
    m_host.whenOpened(m_id, [post = m_host.executor(), give = m_giveNotice](bool isRecorded) {
        if (isRecorded) {
            post(give);
        }
    });
}

void Hold::tick()
{
    if (!m_isWaiting) {
        return;
    }
    m_link.pipeline().keepAlive();
    if (m_host.now() >= m_deadline) {
        cutShort(Ending::TimedOut,
                 errors::notDecidedInTime(m_id, m_host.terms().holdTimeout, !m_transaction.isInBlock()));
    }
    if (m_lockHolder && (!m_blocking || m_blocking->isReady())) {
        watchLocks();
    }
}

void Hold::watchLocks()
{
    const auto blocking = m_blocking ? m_blocking->take() : Blocking::Nothing;
    m_blocking.reset();
    m_failedChecks = blocking == Blocking::Unknown ? m_failedChecks + 1 : 0;
    if (blocking == Blocking::ByLock) {
        cutShort(Ending::Blocking, errors::blockedOthers(m_id));
    } else if (blocking == Blocking::ByAdvisoryLock) {
        cutShort(Ending::BlockingByAdvisoryLock, errors::blockedOthers(m_id));
    } else if (m_failedChecks >= mostFailedLockChecks) {
        cutShort(Ending::Unwatched, errors::mayBlockOthers(m_id));
    } else {
        m_host.checkBlocking(*m_lockHolder, m_blocking.emplace().provider(m_host.executor()));
    }
}

void Hold::cutShort(Ending ending, wire::Diagnostic error)
{
    if (!m_link.isInterrupted()) {
        m_ending = ending;
        m_link.interrupt(std::move(error));
        releaseRequest();
    }
}

void Hold::releaseRequest()
{
    if (!std::exchange(m_isWaiting, false)) {
        return;
    }
    if (m_ending == Ending::TimedOut) {
        m_host.leave(m_id);
    } else if (m_ending == Ending::Cancelled) {
        m_host.withdraw(m_id, "The client cancelled it.");
    } else if (m_ending == Ending::Unwatched) {
        m_host.withdraw(m_id, "The gate could not tell whether it blocked other connections.");
    } else {
        m_host.withdraw(m_id, "It blocked another connection while it waited.");
    }
}

Task<> Hold::stopBlocking()
{
    co_await m_runner.rollBackFully();
    if (m_ending == Ending::Unwatched && m_holdsAdvisoryLocks) {
        throw errors::Abort{errors::asFatal(errors::mayBlockOthers(m_id))};
    }
    if (m_ending == Ending::BlockingByAdvisoryLock) {
        Awaited<Blocking> blocking;
        m_host.checkBlocking(*m_lockHolder, blocking.provider(m_host.executor()));
        co_await m_link.ready(blocking);
        if (blocking.take() != Blocking::Nothing) {
            throw errors::Abort{errors::advisoryLockBlocks(m_id)};
        }
    }
}

} // namespace countersign::session
