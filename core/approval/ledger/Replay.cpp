#include "ledger/Replay.h"

#include <algorithm>

namespace countersign::ledger {

void advance(model::RequestRecord& record, Event event)
{
    auto& summary = record.summary;
    if (record.outcome) {
        return;
    }
    if (const auto* opened = std::get_if<RequestOpened>(&event)) {
        summary = {.id = opened->request,
                   .statementClass = opened->statementClass,
                   .created = opened->created,
                   .expires = opened->expires,
                   .agent = opened->agent,
                   .target = opened->target,
                   .environment = opened->environment,
                   .excerpt = opened->excerpt,
                   .isUnattended = opened->isUnattended};
    } else if (auto* reviewed = std::get_if<RequestReviewed>(&event)) {
        summary.state = model::RequestState::Pending;
        summary.verdict = reviewed->verdict;
        record.document = std::move(reviewed->document);
    } else if (auto* decision = std::get_if<DecisionAccepted>(&event)) {
        // A request is final only with its outcome, which follows a rejection at once.
        if (!model::isFinal(decision->state)) {
            summary.state = decision->state;
        }
        if (std::ranges::count(summary.approvers, decision->accepted.approver) == 0) {
            summary.approvers.push_back(decision->accepted.approver);
        }
        record.receipts.push_back(std::move(decision->accepted));
    } else if (std::holds_alternative<RunStarted>(event)) {
        summary.state = model::RequestState::Running;
    } else if (auto* closed = std::get_if<RequestClosed>(&event)) {
        summary.state = closed->outcome.state;
        record.outcome = std::move(closed->outcome);
    }
}

} // namespace countersign::ledger
