#include "session/run/ApprovedRun.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace countersign::session {
namespace {

/// The rehearsal knew the objects that earlier statements had made, which the review of the whole batch did not.
bool isAsApproved(const SentStatement& sent, const SentStatement& rehearsed, const model::Statement& approved)
{
    const auto& shown = sent.shown;
    const bool mayDiffer = approved.isBookkeeping && shown.isBookkeeping;
    const bool hasItsValues =
        mayDiffer ? shown.parameters.size() == approved.parameters.size() : shown.parameters == approved.parameters;
    const auto isRead = [](const model::Statement& statement) {
        return statement.statementClass == model::StatementClass::Read;
    };
    return shown.sql == approved.sql && hasItsValues && sent.types == rehearsed.types &&
           (shown.objects == approved.objects || shown.objects == rehearsed.shown.objects) &&
           (shown.statementClass == approved.statementClass ||
            shown.statementClass == rehearsed.shown.statementClass) &&
           isRead(shown) == isRead(rehearsed.shown);
}

} // namespace

class ApprovedRun::PartWarrant final : public Warrant {
public:
    PartWarrant(std::shared_ptr<ApprovedRun> run, const RunScript::Part& part)
        : m_run(std::move(run))
        , m_part(part)
    {
    }

    [[nodiscard]] std::string name() const override { return "request " + m_run->request().id; }
    [[nodiscard]] bool runsAlone() const override { return false; }
    [[nodiscard]] bool hasPassword() const override { return holdsPassword(m_run->request()); }

    std::optional<review::Breach> before(postgres::Backend& backend, std::optional<std::size_t> statement) override
    {
        if (statement) {
            *statement += m_part.offset;
            m_run->m_reached = *statement + 1;
        }
        return m_run->m_guard.before(backend, statement);
    }

    std::optional<review::Breach> after(postgres::Backend& backend) override { return m_run->m_guard.after(backend); }
    [[nodiscard]] std::vector<model::RowChange> rows() const override { return m_run->m_guard.rows(); }

    /// The verdict is on whole transactions: a table without the policy that follows it was never approved.
    [[nodiscard]] std::optional<review::Breach> objectionToCommit() const override
    {
        m_run->checkApproval();
        if (m_run->isStopped()) {
            return review::Breach{"the run that it belongs to has ended"};
        }
        if (const auto next = m_run->m_script.nextWriteBeforeCommit(m_run->m_reached)) {
            return review::Breach{fmt::format(
                "the tool committed before statement {}, which was approved as part of the same transaction",
                *next + 1)};
        }
        return std::nullopt;
    }

    void noteFate(bool isCommitted) override
    {
        m_run->m_hasCommitted = m_run->m_hasCommitted || isCommitted;
        m_hasLostWork = m_hasLostWork || !isCommitted;
        m_run->m_hasLostWork = m_run->m_hasLostWork || !isCommitted;
    }

    void finish(Host&, model::Outcome outcome, os::Job recorded) override
    {
        if (m_hasLostWork && outcome.state == model::RequestState::Succeeded) {
            outcome.state = model::RequestState::Failed;
        }
        m_run->finishPart(outcome, m_part.unit.writes(), std::move(recorded));
    }

private:
    std::shared_ptr<ApprovedRun> m_run;
    const RunScript::Part& m_part;
    bool m_hasLostWork = false;
};

ApprovedRun::ApprovedRun(RunDesk& desk, signing::VerifiedReceipt receipt, RunScript script,
                         classify::CatalogChange foreseen)
    : m_desk(desk)
    , m_receipt(std::move(receipt))
    , m_script(std::move(script))
    , m_guard(m_receipt.request(), m_receipt.decision().maxRows, foreseen)
{
    if (!m_receipt.approves()) {
        throw std::logic_error("a tool was about to run against a rejection");
    }
}

bool ApprovedRun::isNext(const SentUnit& unit) const
{
    if (isStopped() || m_admitted == m_script.parts().size() || !unit.fitsInRequest) {
        return false;
    }
    const auto& [rehearsed, offset] = m_script.parts()[m_admitted];
    if (unit.surroundings != rehearsed.surroundings || unit.statements.size() != rehearsed.statements.size()) {
        return false;
    }
    for (std::size_t index = 0; index < unit.statements.size(); ++index) {
        if (!isAsApproved(unit.statements[index], rehearsed.statements[index],
                          request().statements.at(offset + index))) {
            return false;
        }
    }
    return true;
}

std::shared_ptr<Warrant> ApprovedRun::admit(const SentUnit& unit, const std::string& connection)
{
    checkApproval();
    if ((m_open > 0 && connection != m_writer) || !isNext(unit)) {
        return nullptr;
    }
    ++m_open;
    m_writer = connection;
    return std::make_shared<PartWarrant>(shared_from_this(), m_script.parts()[m_admitted++]);
}

void ApprovedRun::checkApproval()
{
    if (!m_failure && !m_isConcluded) {
        if (auto why = m_desk.whyLapsed(request().id)) {
            stop(std::move(*why));
        }
    }
}

void ApprovedRun::stop(std::string why)
{
    if (!m_failure) {
        m_failure = std::move(why);
    }
    concludeIfDue({});
}

void ApprovedRun::finishPart(const model::Outcome& outcome, std::size_t writes, os::Job recorded)
{
    --m_open;
    if (!outcome.rows.empty()) {
        m_rows = outcome.rows;
    }
    if (outcome.state == model::RequestState::Succeeded) {
        ++m_committedParts;
        m_committedWrites += writes;
    } else if (outcome.state == model::RequestState::InDoubt) {
        m_isInDoubt = true;
        m_failure = outcome.detail;
    } else if (!m_failure) {
        m_failure = outcome.detail;
    }
    concludeIfDue(std::move(recorded));
}

void ApprovedRun::concludeIfDue(os::Job recorded)
{
    const bool isDue = m_open == 0 && (m_failure || m_committedParts == m_script.parts().size());
    if (!isDue || std::exchange(m_isConcluded, true)) {
        if (recorded) {
            recorded();
        }
        return;
    }
    const auto outcome = conclusion();
    m_desk.finish(request().id, outcome, [self = shared_from_this(), outcome, then = std::move(recorded)] {
        self->m_outcome = outcome;
        if (then) {
            then();
        }
    });
}

model::Outcome ApprovedRun::conclusion() const
{
    if (m_committedParts == m_script.parts().size()) {
        return {model::RequestState::Succeeded, "", m_rows};
    }
    std::size_t writes = 0;
    for (const auto& part : m_script.parts()) {
        writes += part.unit.writes();
    }
    const auto extent = m_hasCommitted || m_isInDoubt
                            ? fmt::format("Of its {} changes, at least {} took effect.", writes, m_committedWrites)
                            : "Nothing was committed.";
    return {m_isInDoubt ? model::RequestState::InDoubt : model::RequestState::Failed,
            fmt::format("{} Cause: {}", extent, m_failure.value_or("")), m_rows};
}

} // namespace countersign::session
