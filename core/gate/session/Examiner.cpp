#include "session/Examiner.h"

#include "session/Errors.h"

namespace countersign::session {
namespace {

/// The server would refuse the first step that does anything, so there is no need to know what it is.
void failInFailedBlock(Batch& batch, const Plan& plan)
{
    auto index = batch.next;
    while (index + 1 < plan.end && batch.steps[index].side == Side::Untouched) {
        ++index;
    }
    batch.failAt(index, errors::transactionAborted());
}

} // namespace

Examiner::Examiner(Link& link, std::shared_ptr<Names> names, CatalogView& catalog, Transaction& transaction,
                   Runner& runner)
    : m_link(link)
    , m_names(std::move(names))
    , m_catalog(catalog)
    , m_transaction(transaction)
    , m_runner(runner)
{
}

Task<std::shared_ptr<Examination>> Examiner::examine(std::shared_ptr<Batch> batch, Depth depth)
{
    os::Job read = [batch] { batch->read(); };
    co_await compute(*batch, std::move(read));
    batch->hasReachedQuery = !batch->steps.empty() && batch->steps.front().kind == Step::Kind::QueryPart;

    const auto examination = std::make_shared<Examination>();
    co_await deepen(batch, examination, depth);
    co_return examination;
}

Task<> Examiner::reexamine(std::shared_ptr<Batch> batch, std::shared_ptr<Examination> examination)
{
    // Which schemas are on the path depends on which exist.
    examination->searchPath.reset();
    return deepen(std::move(batch), std::move(examination), Depth::AsIfHeld);
}

Task<> Examiner::deepen(std::shared_ptr<Batch> batch, std::shared_ptr<Examination> examination, Depth depth)
{
    const auto& plan = examination->plan;
    Progress progress{.knowsItIsHeld = depth == Depth::AsIfHeld};
    while (true) {
        co_await replan(batch, examination, progress.knowsItIsHeld);
        const bool isHeld = depth == Depth::AsIfHeld || plan.treatment == model::Treatment::Hold;
        if (plan.treatment != model::Treatment::Pass && batch->doubts.empty() && !m_transaction.hasFailed() &&
            !std::exchange(progress.hasDoubtedParameters, true)) {
            batch->doubtParameters();
        }
        const bool wantsPath = (plan.wantsSearchPath || isHeld) && !examination->searchPath;
        const bool mustRefresh = !progress.hasRefreshed && wantsRefresh(plan, isHeld);
        const bool doubtsNames = plan.usesNamedStatements && m_names->isDistrusted();
        const bool isOnlyReplanned = isHeld != std::exchange(progress.knowsItIsHeld, isHeld);
        if (!mustRefresh && !wantsPath && !doubtsNames && batch->doubts.empty() && !isOnlyReplanned) {
            co_return;
        }

        if (const auto end = depth == Depth::AsNeeded ? endOfPrelude(*batch, plan) : std::nullopt) {
            co_await m_runner.pass(*batch, plan, *end);
            co_await m_link.settled();
            m_link.checkContinuing();
        } else if (!batch->doubts.empty()) {
            co_await settleDoubts(*batch);
        } else if (m_transaction.hasFailed() && (mustRefresh || wantsPath || doubtsNames)) {
            failInFailedBlock(*batch, plan);
            co_await replan(batch, examination, false);
            co_return;
        } else if (mustRefresh) {
            co_await m_catalog.refresh(m_transaction.isInBlock());
            progress.hasRefreshed = true;
        } else if (doubtsNames) {
            co_await recheckNames(examination->context);
        } else if (wantsPath) {
            co_await learnSearchPath(*examination);
        }
    }
}

Task<> Examiner::compute(const Batch& batch, os::Job job)
{
    if (batch.unit.bytes.size() <= inlineUnitBytes) {
        job();
    } else {
        co_await m_link.offload(Lane::Parsing, std::move(job));
        m_link.checkContinuing();
    }
}

Task<> Examiner::replan(std::shared_ptr<Batch> batch, std::shared_ptr<Examination> examination, bool isHeld)
{
    const auto& terms = m_link.host().terms();
    const auto& pipeline = m_link.pipeline();
    examination->context = terms.contextFor(m_catalog.snapshot());
    if (examination->searchPath) {
        examination->context.searchPath = examination->searchPath->effective;
    }
    Circumstances circumstances{.names = m_names,
                                .context = examination->context,
                                .termsRevision = terms.revision,
                                .mode = terms.mode,
                                .ownName = pipeline.ownName(),
                                .sharesUtf8 =
                                    batch->encoding.name() == "UTF8" && pipeline.parameter("server_encoding") == "UTF8",
                                .isHeld = isHeld,
                                .recordsReadsInFull = terms.recordsReadsInFull,
                                .redact = m_link.host().redactor()};
    return compute(*batch,
                   [batch, examination, known = std::move(circumstances)] { examination->plan = plan(*batch, known); });
}

bool Examiner::wantsRefresh(const Plan& plan, bool isHeld) const
{
    return isHeld || plan.hasUnknownNames || (plan.usesCatalog && m_catalog.isStale());
}

/// A failed block answers no questions until it has been rolled back, and any question would take the snapshot that a
/// SET TRANSACTION must precede. So a unit that starts with either has that part run first.
std::optional<std::size_t> Examiner::endOfPrelude(const Batch& batch, const Plan& plan) const
{
    for (auto index = batch.next; index < plan.end - (plan.objection ? 1 : 0); ++index) {
        const auto& step = batch.steps[index];
        if (!batch.doubts.empty() && batch.doubts.front().step <= index) {
            break;
        }
        if (step.startsControl()) {
            const bool configures = step.classification->control.kind == classify::TransactionControl::Kind::Configure;
            const bool isPrelude =
                m_transaction.hasFailed() || (configures && m_transaction.block() == Transaction::Block::Client);
            return isPrelude ? std::optional(index + 1) : std::nullopt;
        }
        if (step.side != Side::Untouched) {
            break;
        }
    }
    return std::nullopt;
}

Task<> Examiner::settleDoubts(Batch& batch)
{
    if (m_transaction.hasFailed()) {
        const auto doubt = batch.doubts.front();
        batch.failAt(doubt.step, doubt.parserError);
        co_return;
    }
    const auto mistake = std::make_shared<std::optional<std::pair<std::size_t, wire::Diagnostic>>>();
    LoanJob ask = [mistake, doubts = std::exchange(batch.doubts, {})](Loan& backend) {
        for (const auto& doubt : doubts) {
            if (auto error = askSyntax(backend, doubt.text)) {
                mistake->emplace(doubt.step, std::move(*error));
                return;
            }
        }
    };
    co_await m_link.probe(m_transaction.isInBlock(), Lane::Probing, std::move(ask));
    if (*mistake) {
        batch.failAt((*mistake)->first, (*mistake)->second);
    }
}

Task<> Examiner::recheckNames(const classify::Context& context)
{
    const auto replaced = std::make_shared<std::vector<std::string>>();
    LoanJob ask = [replaced, context, known = m_names->namedStatements()](Loan& backend) {
        *replaced = askReplacedStatements(backend, known, context);
    };
    co_await m_link.probe(m_transaction.isInBlock(), Lane::Probing, std::move(ask));
    m_names->forget(*replaced);
}

Task<> Examiner::learnSearchPath(Examination& examination)
{
    const auto path = std::make_shared<SearchPath>();
    LoanJob ask = [path](Loan& backend) { *path = askSearchPath(backend); };
    co_await m_link.probe(m_transaction.isInBlock(), Lane::Probing, std::move(ask));
    examination.searchPath = std::move(*path);
}

} // namespace countersign::session
