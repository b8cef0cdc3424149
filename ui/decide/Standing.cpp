#include "ui/decide/Standing.h"

#include "report/Manner.h"
#include "report/Wording.h"
#include "ui/style/Clipped.h"
#include "ui/style/Wording.h"

namespace countersign::ui {
namespace {

QString spanUntil(os::Time end, os::Time now)
{
    return toQt(report::timeSpan(end - now));
}

bool clientGivesUpFirst(const model::RequestSummary& summary)
{
    return summary.isAwaited && summary.awaitedUntil && *summary.awaitedUntil < summary.expires;
}

bool needsSeveral(const model::RequestSummary& summary)
{
    return summary.approvalsNeeded.value_or(1) > 1;
}

QString approverNames(const std::vector<std::string>& approvers)
{
    QStringList names;
    for (const std::string& approver : approvers) {
        names << visibleClipped(approver, longestName);
    }
    const QString last = names.isEmpty() ? QString() : names.takeLast();
    return names.isEmpty() ? last : names.join(", ") + " and " + last;
}

} // namespace

QString countdownText(const model::RequestSummary& summary, os::Time now)
{
    return clientGivesUpFirst(summary) ? "Agent waits " + spanUntil(summary.awaitedUntil.value_or(now), now)
                                       : "Expires in " + spanUntil(summary.expires, now);
}

QString waitingText(const model::RequestSummary& summary, const model::Request& request, os::Time now)
{
    const QString expiry = " The request expires in " + spanUntil(summary.expires, now) + '.';
    if (request.isUnattended || request.toolRun) {
        return toQt(report::whatApprovingDoes(request)) + expiry;
    }
    if (!summary.isAwaited) {
        return "The agent is no longer waiting. If you approve, this runs once when the agent sends it again." + expiry;
    }
    if (clientGivesUpFirst(summary)) {
        return "The agent is waiting, for another " + spanUntil(summary.awaitedUntil.value_or(now), now) + '.' + expiry;
    }
    return "The agent is waiting for your decision." + expiry;
}

QString signatureCount(const model::RequestSummary& summary)
{
    return needsSeveral(summary)
               ? QString("%1 of %2 signed").arg(summary.approvers.size()).arg(summary.approvalsNeeded.value_or(1))
               : QString();
}

QString signaturesText(const model::RequestSummary& summary)
{
    if (!needsSeveral(summary)) {
        return {};
    }
    return QString("Needs %1 approvers. ").arg(summary.approvalsNeeded.value_or(1)) +
           (summary.approvers.empty() ? "Nobody has signed yet."
                                      : "Signed by " + approverNames(summary.approvers) + '.');
}

QString settledByText(const model::RequestRecord& record)
{
    const model::RequestState state = record.summary.state;
    if (record.receipts.empty() || model::isUndecided(state) || state > model::RequestState::Rejected) {
        return {};
    }
    return state == model::RequestState::Rejected ? "Rejected by " + approverNames({record.receipts.back().approver})
                                                  : "Approved by " + approverNames(record.summary.approvers);
}

} // namespace countersign::ui
