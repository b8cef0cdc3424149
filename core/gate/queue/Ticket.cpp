#include "queue/Ticket.h"

#include "model/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace countersign::queue {

namespace {

bool isStillEnrolled(const signing::VerifiedReceipt& receipt, const signing::Approvers& enrolled, os::Time now)
{
    return std::ranges::any_of(enrolled, [&](const signing::Approver& approver) {
        return approver.name == receipt.approver() && approver.key == receipt.publicKey() && approver.isValidAt(now);
    });
}

/// White space is squeezed first, so that a statement cannot push itself out of its excerpt.
std::string excerptOf(const model::Request& request)
{
    constexpr std::size_t characters = 200;
    constexpr std::size_t longestCharacter = 4;
    const auto strictest = std::ranges::max_element(request.statements, {}, &model::Statement::statementClass);
    if (strictest == request.statements.end()) {
        return {};
    }
    std::string squeezed;
    bool needsSpace = false;
    for (const char c : strictest->resolvedSql.empty() ? strictest->sql : strictest->resolvedSql) {
        if (std::isspace(static_cast<unsigned char>(c)) != 0) {
            needsSpace = !squeezed.empty();
            continue;
        }
        squeezed.append(std::exchange(needsSpace, false) ? " " : "").push_back(c);
        if (squeezed.size() > characters * longestCharacter) {
            break;
        }
    }
    // The count comes first, because lists cut an excerpt's end off.
    const std::size_t others = request.statements.size() - 1;
    return model::abbreviate(others == 0 ? squeezed : fmt::format("This and {} more: {}", others, squeezed),
                             characters);
}

} // namespace

void Ticket::refreshSummary()
{
    const bool isOpen = !record.outcome;
    record.summary.isAwaited = isOpen && (waiter || phase == Phase::Running);
    record.summary.awaitedUntil = isOpen && waiter ? std::optional(awaitedUntil) : std::nullopt;
    record.summary.approvalsNeeded = isOpen ? std::optional(approvalsNeeded) : std::nullopt;
    if (phase == Phase::Pending) {
        std::erase_if(record.summary.approvers, [this](const std::string& name) {
            return std::ranges::count(approvals, name, &signing::VerifiedReceipt::approver) == 0;
        });
    }
}

bool Ticket::isJoinableBy(const model::Request& draft) const
{
    const bool hasRoom = request->isUnattended ? phase != Phase::Closing : !hasStarted() && !waiter;
    return hasRoom && request->isUnattended == draft.isUnattended && asksTheSameAs(draft);
}

bool Ticket::asksTheSameAs(const model::Request& draft) const
{
    return !request->transaction && !draft.transaction && request->agent.name == draft.agent.name &&
           request->target == draft.target && request->settings == draft.settings &&
           request->statementClass == draft.statementClass && request->runsAlone == draft.runsAlone &&
           request->statements == draft.statements && request->claims == draft.claims &&
           request->toolRun == draft.toolRun;
}

std::optional<std::string> Ticket::dropLapsedApprovals(const signing::Approvers& enrolled, os::Time now)
{
    auto why = fmt::format("The target now needs {} approvals.", approvalsNeeded);
    std::erase_if(approvals, [&](const signing::VerifiedReceipt& approval) {
        if (now >= approval.expires()) {
            why = "Its approval expired before it was used.";
            return true;
        }
        if (!isStillEnrolled(approval, enrolled, now)) {
            why = fmt::format("The key with which {} approved it is no longer enrolled.", approval.approver());
            return true;
        }
        return false;
    });
    return approvals.size() < approvalsNeeded ? std::optional(why) : std::nullopt;
}

signing::VerifiedReceipt Ticket::strictestApproval() const
{
    return std::ranges::min(approvals, {}, [](const signing::VerifiedReceipt& approval) {
        return approval.decision().maxRows.value_or(std::numeric_limits<std::int64_t>::max());
    });
}

ledger::RequestOpened openingOf(const model::Request& request)
{
    return {.request = request.id,
            .statementClass = request.statementClass,
            .created = request.created,
            .expires = request.expires,
            .agent = request.agent.name,
            .target = request.target.name,
            .environment = request.target.environment,
            .excerpt = excerptOf(request),
            .isUnattended = request.isUnattended};
}

} // namespace countersign::queue
