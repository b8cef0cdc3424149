#include "oversight/Digest.h"

#include "model/Act.h"
#include "model/Encoding.h"

#include <algorithm>
#include <functional>
#include <set>

namespace countersign::oversight {
namespace {

/// A request that was withdrawn sooner than this gave nobody the time to answer.
constexpr std::chrono::minutes shortestWait{1};

std::optional<model::Override> overrideBy(const ledger::DecisionAccepted& event, const ledger::Reader& ledger)
{
    const auto decision = model::decodeDecision(event.accepted.receipt.decision);
    const auto record = ledger.record(event.request);
    if (decision.kind != model::DecisionKind::Approve || !record || !record->document ||
        record->summary.verdict != model::Verdict::Violated) {
        return std::nullopt;
    }
    auto faults = model::decodeRequest(*record->document).evidence.access.findings;
    std::erase_if(faults, [](const model::Finding& finding) {
        return finding.kind != model::FindingKind::Leak && finding.kind != model::FindingKind::Lockout;
    });
    return model::Override{record->summary, event.accepted.approver, decision.reason, decision.time, std::move(faults)};
}

std::optional<model::RequestSummary> unansweredAt(const ledger::RequestClosed& event, os::Time end,
                                                  const ledger::Reader& ledger)
{
    const bool hasExpired = event.outcome.state == model::RequestState::Expired;
    if (!hasExpired && event.outcome.state != model::RequestState::Withdrawn) {
        return std::nullopt;
    }
    const auto record = ledger.record(event.request);
    if (!record || !record->receipts.empty() || (!hasExpired && end < record->summary.created + shortestWait)) {
        return std::nullopt;
    }
    return record->summary;
}

/// Saving a rule for a request answers it, since a new review takes its place.
model::RequestId requestAnsweredBy(const ledger::ActAccepted& event)
{
    const auto act = model::decodeAct(event.accepted.receipt.decision);
    const auto* saving = std::get_if<model::SaveRules>(&act.deed);
    return saving != nullptr ? saving->request : model::RequestId();
}

} // namespace

model::Digest compileDigest(const ledger::Reader& ledger, std::vector<model::Gap> openGaps, os::Time since,
                            os::Time now)
{
    model::Digest digest{.since = since, .until = now, .gaps = std::move(openGaps), .unanswered = ledger.unclosed()};
    std::erase_if(digest.unanswered, [](const model::RequestSummary& request) {
        return request.state != model::RequestState::Pending || !request.approvers.empty();
    });
    std::set<model::RequestId> answered;
    for (const ledger::Entry& entry : ledger.rulingsSince(since)) {
        if (const auto* decision = std::get_if<ledger::DecisionAccepted>(&entry.event)) {
            if (auto approval = overrideBy(*decision, ledger)) {
                digest.overrides.push_back(std::move(*approval));
            }
        } else if (const auto* closed = std::get_if<ledger::RequestClosed>(&entry.event)) {
            // It may have ended since the waiting ones were read.
            std::erase_if(digest.unanswered, [&](const auto& request) { return request.id == closed->request; });
            if (auto request = unansweredAt(*closed, entry.time, ledger)) {
                digest.unanswered.push_back(std::move(*request));
            }
        } else {
            answered.insert(requestAnsweredBy(std::get<ledger::ActAccepted>(entry.event)));
        }
    }
    std::erase_if(digest.unanswered, [&](const auto& request) {
        return request.state == model::RequestState::Withdrawn && answered.contains(request.id);
    });
    std::ranges::stable_sort(digest.unanswered, std::greater(), &model::RequestSummary::created);
    return digest;
}

} // namespace countersign::oversight
