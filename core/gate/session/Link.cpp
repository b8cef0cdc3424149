#include "session/Link.h"

#include "session/Errors.h"
#include "sql/Quoting.h"

namespace countersign::session {
namespace {

std::exception_ptr exceptionFrom(const os::Job& job)
{
    try {
        job();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

/// Frees the worker however the session stops serving it, the session's own destruction included.
class RecalledAtExit {
public:
    explicit RecalledAtExit(Loan& loan)
        : m_loan(loan)
    {
    }
    RecalledAtExit(const RecalledAtExit&) = delete;
    RecalledAtExit& operator=(const RecalledAtExit&) = delete;
    ~RecalledAtExit() { m_loan.recall(); }

private:
    Loan& m_loan;
};

} // namespace

Link::Link(Host& host, std::string ownName, ServerParameters parameters)
    : m_host(host)
    , m_pipeline(std::move(ownName), std::move(parameters))
{
}

Task<> Link::synced()
{
    m_pipeline.sync();
    co_await settled();
    // A Query needs no Sync, unless an error before it made the server skip it.
    m_pipeline.sync();
    co_await settled();
}

Task<> Link::offload(Lane lane, os::Job job)
{
    Awaited<std::exception_ptr> outcome;
    m_host.offload(lane,
                   [work = std::move(job), done = outcome.provider(m_host.executor())] { done(exceptionFrom(work)); });
    co_await ready(outcome);
    if (const auto exception = outcome.take()) {
        std::rethrow_exception(exception);
    }
}

Task<> Link::lend(LoanJob job)
{
    const std::string encoding(m_pipeline.parameter("client_encoding"));
    if (encoding != "UTF8") {
        m_pipeline.inject("SET LOCAL client_encoding = 'UTF8'");
    }
    co_await serve(Lane::Probing, std::move(job), false);
    if (encoding != "UTF8") {
        m_pipeline.inject("SET LOCAL client_encoding = " + sql::quoteLiteral(encoding));
        co_await synced();
    }
}

Task<> Link::probe(bool isInBlock, Lane lane, LoanJob job)
{
    co_await settled();
    checkContinuing();
    const auto savepoint = m_pipeline.ownName() + "_probe";
    m_pipeline.inject(isInBlock ? "SAVEPOINT " + savepoint : "BEGIN");
    m_pipeline.inject("SET LOCAL transaction_read_only = on");
    m_pipeline.inject("SET LOCAL statement_timeout = '30s'");
    m_pipeline.inject("SET LOCAL client_encoding = 'UTF8'");

    std::exception_ptr exception;
    try {
        co_await serve(lane, std::move(job), true);
    } catch (...) {
        exception = std::current_exception();
    }
    co_await m_wakeup.until([this] { return m_cancelsInFlight == 0; });

    // After a failure the client must find its transaction failed, so only a block of the probe's own is ended.
    if (!isInBlock) {
        co_await synced();
        m_pipeline.inject("ROLLBACK");
    } else if (!m_pipeline.failure()) {
        m_pipeline.inject("ROLLBACK TO " + savepoint);
        m_pipeline.inject("RELEASE " + savepoint);
    }
    co_await synced();
    checkContinuing();
    if (exception) {
        std::rethrow_exception(exception);
    }
}

Task<> Link::serve(Lane lane, LoanJob job, bool isInterruptible)
{
    const auto loan = std::make_shared<Loan>(m_host.executor());
    const RecalledAtExit recalled(*loan);
    m_host.offload(lane, [loan, work = std::move(job)] { loan->giveBack(exceptionFrom([&] { work(*loan); })); });

    const auto isCutShort = [&] { return m_pipeline.failure() || (isInterruptible && isInterrupted()); };
    while (true) {
        co_await m_wakeup.until([&] { return loan->needsAttention() || isCutShort(); });
        if (isCutShort()) {
            checkContinuing();
        }
        if (loan->isGivenBack()) {
            break;
        }
        loan->put(m_pipeline);
        co_await settled();
        if (!m_pipeline.failure()) {
            loan->deliverAnswer();
        }
    }
    loan->rethrowFailure();
}

void Link::interrupt(wire::Diagnostic error)
{
    if (!m_interruption) {
        m_interruption = std::move(error);
    }
}

void Link::checkContinuing() const
{
    if (const auto& error = m_pipeline.failure() ? m_pipeline.failure() : m_interruption) {
        throw errors::Abort{*error};
    }
}

void Link::cancel()
{
    interrupt(errors::cancelled());
    if (!m_pipeline.isDrained()) {
        ++m_cancelsInFlight;
        m_host.cancelOnTarget([this, post = m_host.executor()] { post([this] { --m_cancelsInFlight; }); });
    }
}

Task<> Link::endUnit()
{
    co_await m_wakeup.until([this] { return m_cancelsInFlight == 0; });
    m_interruption.reset();
}

} // namespace countersign::session
