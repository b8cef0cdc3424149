#include "session/Session.h"

#include "catalog/Snapshot.h"
#include "os/Random.h"
#include "session/Answers.h"
#include "session/Coverage.h"
#include "session/Disposal.h"
#include "session/Errors.h"
#include "session/Hold.h"
#include "session/ReceiptWarrant.h"
#include "session/Refusals.h"
#include "session/RuleWarrant.h"
#include "session/run/ToolUnits.h"
#include "session/shortcut/Shortcut.h"
#include "wire/SqlState.h"

#include <algorithm>

namespace countersign::session {
namespace {

/// How far a client may send ahead of the unit that is being served.
constexpr std::size_t readAheadBytes = 256UL << 10U;

std::string_view strictestReason(const Plan& plan)
{
    const auto strictest = std::ranges::find(plan.statements, plan.statementClass, &model::Statement::statementClass);
    return strictest->reasons.empty() ? std::string_view() : strictest->reasons.front();
}

} // namespace

class Session::Machine {
public:
    Machine(Host& host, ServerParameters parameters)
        : link(host, "countersign_" + os::randomHex(8), std::move(parameters))
        , inbox(host.terms().limits)
    {
    }

    void close(const wire::Diagnostic& error)
    {
        if (!std::exchange(isClosed, true) && !link.pipeline().isDoomed()) {
            link.pipeline().remark(error);
        }
    }

    Link link;
    Inbox inbox;
    std::shared_ptr<Names> names = std::make_shared<Names>();
    CatalogView catalog{link};
    Transaction transaction{link};
    Runner runner{link, inbox, *names, catalog, transaction};
    Shortcut shortcut{link, *names, catalog, transaction};
    Examiner examiner{link, names, catalog, transaction, runner};
    Drafter drafter{link, transaction, catalog, runner.journal()};
    Answers answers{link, transaction, examiner, drafter};
    ToolUnits toolUnits{link, examiner, drafter};
    std::optional<Hold> hold;
    std::shared_ptr<RuleWarrant::Tally> ruleTally;
    bool isServing = false;
    /// The unit that is being served was held, and has had its answer.
    bool hasRuling = false;
    bool isClosed = false;
    Task<> life = live();

private:
    Task<> live()
    {
        try {
            co_await restoreSettings();
            link.pipeline().announceReady();
            while (!inbox.hasTerminated()) {
                const auto seen = inbox.receivedBytes();
                if (auto unit = inbox.takeUnit()) {
                    isServing = true;
                    if (shortcut.send(*unit)) {
                        co_await link.settled();
                        isServing = !shortcut.finish();
                        if (!isServing) {
                            continue;
                        }
                        co_await runner.finish(unit->end);
                    } else {
                        co_await serve(std::move(*unit));
                    }
                    isServing = false;
                    co_await restoreSettings();
                } else if (!inbox.hasTerminated()) {
                    co_await link.wakeup().until([&] { return inbox.receivedBytes() != seen; });
                }
            }
        } catch (const errors::Abort& abort) {
            close(errors::asFatal(abort.error));
        } catch (const wire::ProtocolError& error) {
            close(wire::Diagnostic::fatal(wire::sqlstate::protocolViolation, error.what()));
        } catch (const std::exception& error) {
            close(errors::asFatal(errors::gateFailed(error.what())));
        }
        isClosed = true;
    }

    Task<> restoreSettings()
    {
        if (!link.pipeline().failure() && transaction.restoreSettings()) {
            co_await link.synced();
            link.checkContinuing();
        }
    }

    Task<> serve(Unit unit)
    {
        auto& pipeline = link.pipeline();
        auto batch = std::make_shared<Batch>(std::move(unit), Encoding(pipeline.parameter("client_encoding")));
        std::shared_ptr<Examination> examination;
        const Disposal disposal(link.host(), batch, examination);
        std::optional<wire::Diagnostic> error;
        hasRuling = false;
        try {
            // After an error, the server discards everything up to the next Sync.
            if (!pipeline.failure()) {
                co_await attempt(batch, examination);
            }
        } catch (const errors::Abort& abort) {
            error = abort.error;
        } catch (const postgres::QueryError& failure) {
            error = errors::uninspectable(failure.what());
        }
        // Where there is a request, its outcome tells what happened.
        if (error && isOwnRefusal(*error) && !hasRuling && !(hold && hold->hasRequest())) {
            recordRefusedSteps(link.host(), *batch, batch->steps, *error);
        }
        if (error && error->isFatal()) {
            throw errors::Abort{*error};
        }
        hold.reset();
        if (error) {
            co_await runner.fail(std::move(*error));
        }
        const bool isQuerySkipped = batch->unit.end == Unit::End::Query && !batch->hasReachedQuery;
        co_await runner.finish(isQuerySkipped ? Unit::End::Flush : batch->unit.end);
    }

    Task<> attempt(std::shared_ptr<Batch> batch, std::shared_ptr<Examination>& examination)
    {
        if (batch->unit.refusal) {
            batch->hasReachedQuery = true;
            throw errors::Abort{*batch->unit.refusal};
        }
        examination = co_await examiner.examine(batch);
        const auto& plan = examination->plan;
        auto& host = link.host();
        if (plan.objection && isOwnRefusal(*plan.objection)) {
            recordRefusedSteps(host, *batch, std::span(batch->steps).subspan(plan.end - 1, 1), *plan.objection);
        }
        const bool onlyReads = plan.statementClass == model::StatementClass::Read;
        if (const auto why = onlyReads ? std::nullopt : host.whyFrozen()) {
            const auto refusal = errors::frozen(*why);
            host.recordRefusal(plan.statements, refusal);
            throw errors::Abort{refusal};
        }
        if (plan.treatment == model::Treatment::Refuse) {
            const auto refusal = errors::refusedByReadOnlyMode(host.terms().target.name, strictestReason(plan));
            host.recordRefusal(plan.statements, refusal);
            co_await runner.fail(refusal);
        } else if (plan.treatment == model::Treatment::Hold) {
            co_await runWithLeave(batch, examination);
        } else {
            co_await answerCall(*batch, plan);
            co_await recordPassing(plan);
            co_await runner.pass(*batch, plan, plan.end);
        }
        for (const auto& step : batch->steps) {
            if (step.startsStatement) {
                std::ranges::for_each(step.classification->settings,
                                      [this](const auto& name) { drafter.noteSetting(name); });
            }
        }
    }

    Task<> answerCall(Batch& batch, const Plan& plan)
    {
        if (!plan.call) {
            co_return;
        }
        if (transaction.hasFailed()) {
            throw errors::Abort{errors::transactionAborted()};
        }
        batch.answer = co_await answers.answer(batch, batch.steps[*plan.call]);
    }

    Task<> recordPassing(const Plan& plan, std::vector<std::string> rules = {})
    {
        const bool isRead = plan.statementClass == model::StatementClass::Read;
        if (isRead && plan.statements.empty()) {
            co_return;
        }
        Awaited<Trouble> recorded;
        auto& host = link.host();
        if (isRead) {
            host.recordRead(plan.statements, recorded.provider(host.executor()));
        } else {
            host.recordWrite(plan.statements, std::move(rules), recorded.provider(host.executor()));
        }
        co_await link.ready(recorded);
        if (const auto trouble = recorded.take()) {
            throw errors::Abort{errors::unrecorded(*trouble)};
        }
        link.checkContinuing();
    }

    /// That of a migration tool's run, of a standing rule, or else of an operator who is asked now.
    Task<> runWithLeave(std::shared_ptr<Batch> batch, std::shared_ptr<Examination> examination)
    {
        const auto& plan = examination->plan;
        auto warrant = co_await toolUnits.warrantFor(batch, examination);
        if (warrant) {
            hasRuling = true;
            auto lastCheck = toolUnits.checkStillStands();
            co_await runner.runWarranted(*batch, plan, std::move(warrant), std::move(lastCheck));
            co_return;
        }
        const auto& standing = link.host().terms().standingRules;
        const auto rules = rulesCovering(*batch, plan, *examination->context.snapshot, standing);
        if (rules.empty()) {
            co_await holdAndRun(batch, examination);
        } else {
            co_await runUnderRules(*batch, plan, rules);
        }
    }

    Task<> runUnderRules(Batch& batch, const Plan& plan, const std::vector<config::StandingRule>& rules)
    {
        hasRuling = true;
        auto recording = recordPassing(plan, namesOf(rules));
        auto warrant = std::make_shared<RuleWarrant>(rules, plan.statements, ruleTally);
        co_await runner.runWarranted(batch, plan, std::move(warrant), std::move(recording));
    }

    Task<> holdAndRun(std::shared_ptr<Batch> batch, std::shared_ptr<Examination> examination)
    {
        hold.emplace(link, transaction, drafter, runner);
        auto ruling = co_await hold->obtainRuling(batch, examination);
        hasRuling = true;
        hold.reset();
        if (auto* receipt = std::get_if<signing::VerifiedReceipt>(&ruling)) {
            auto lastCheck = checkStillStands(batch, examination, *receipt);
            auto warrant = std::make_shared<ReceiptWarrant>(*receipt, *batch);
            co_await runner.runWarranted(*batch, examination->plan, std::move(warrant), std::move(lastCheck));
        } else {
            co_await runner.fail(std::get<wire::Diagnostic>(ruling));
        }
    }

    Task<> checkStillStands(std::shared_ptr<Batch> batch, std::shared_ptr<Examination> examination,
                            signing::VerifiedReceipt receipt)
    {
        const auto& approved = receipt.request();
        co_await catalog.refresh(transaction.isInBlock());
        const auto rulesDigest = co_await drafter.rulesDigest();
        const bool hasSameSchema =
            catalog.snapshot()->fingerprint() == approved.schemaFingerprint && hasSchemaOf(*examination, approved);
        if (hasSameSchema && rulesDigest == approved.evidence.access.rulesSha256) {
            co_return;
        }
        co_await examiner.reexamine(batch, examination);
        const auto fresh = co_await drafter.draftAndReview(batch, examination);
        checkSecondReview(approved, fresh, hasSameSchema);
    }
};

Session::Session(Host& host, ServerParameters parameters, const wire::Parameters& startupSettings)
    : m_machine(std::make_unique<Machine>(host, std::move(parameters)))
{
    for (const auto& [name, value] : startupSettings) {
        m_machine->drafter.noteSetting(name);
    }
    m_machine->life.start();
}

Session::~Session() = default;

void Session::receiveFromClient(std::string_view bytes)
{
    m_machine->inbox.receive(bytes);
    advance();
}

void Session::receiveFromServer(std::string_view bytes)
{
    m_machine->link.pipeline().receive(bytes);
    advance();
}

void Session::advance()
{
    if (!isOver()) {
        m_machine->link.wakeup().check();
    }
}

void Session::tick()
{
    if (isHolding()) {
        m_machine->hold->tick();
        advance();
    }
}

void Session::cancel()
{
    if (m_machine->isServing) {
        m_machine->link.cancel();
        advance();
    }
}

void Session::loseTarget()
{
    close(errors::targetLost(m_machine->runner.awaitsCommit()));
}

void Session::close(const wire::Diagnostic& error)
{
    m_machine->close(error);
}

std::string& Session::toClient()
{
    return m_machine->link.pipeline().toClient();
}

std::string& Session::toServer()
{
    return m_machine->link.pipeline().toServer();
}

bool Session::isOver() const
{
    return m_machine->isClosed || m_machine->link.pipeline().isDoomed();
}

bool Session::isHolding() const
{
    return m_machine->hold.has_value();
}

bool Session::isSaturated() const
{
    const bool isReading = !m_machine->isServing || m_machine->link.pipeline().isCopyingIn();
    return !isReading && m_machine->inbox.unreadBytes() >= readAheadBytes;
}

bool Session::awaitsOwnReply() const
{
    return m_machine->link.pipeline().awaitsOwnReply();
}

bool Session::isRunningApproved() const
{
    const auto& warranted = m_machine->runner.warranted();
    return (warranted.current() != nullptr || warranted.isCommitting()) && !m_machine->link.pipeline().isCopyingIn();
}

} // namespace countersign::session
