#include "signing/VerifiedReceipt.h"

#include "model/ApprovalRules.h"
#include "model/Encoding.h"
#include "model/Names.h"
#include "model/Timestamp.h"
#include "signing/Provenance.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace countersign::signing {
namespace {

/// In the order of the enumerators.
constexpr auto refusalCauseNames = std::to_array<std::string_view>(
    {"forged", "unenrolled", "malformed", "other_gate", "other_request", "hash_mismatch", "expired", "future_dated",
     "missing_confirmation", "missing_reason", "negative_cap", "unenforceable_cap", "unknown_request", "not_pending",
     "replayed", "stale", "inapplicable", "not_recorded"});
static_assert(refusalCauseNames.size() == static_cast<std::size_t>(RefusalCause::NotRecorded) + 1);

std::optional<Refusal> checkSubject(const model::Decision& decision, const RequestDocument& document,
                                    const Expectation& expectation)
{
    const auto& request = document.request();
    if (decision.gate != expectation.gate || request.gate != expectation.gate) {
        return Refusal{RefusalCause::OtherGate, "the decision was made for another gate"};
    }
    if (decision.request != request.id) {
        return Refusal{RefusalCause::OtherRequest, "the decision was made for another request than " + request.id};
    }
    if (decision.requestSha256 != document.sha256()) {
        return Refusal{RefusalCause::HashMismatch, "the request that was signed differs from the one the gate holds"};
    }
    return std::nullopt;
}

std::optional<Refusal> checkTime(const model::Decision& decision, const model::Request& request,
                                 const Expectation& expectation)
{
    if (auto refusal = checkFreshness(decision.time, expectation.now, expectation.receiptLifetime)) {
        return refusal;
    }
    if (decision.time > request.expires) {
        return Refusal{RefusalCause::Expired, "the request expired at " + model::formatTime(request.expires)};
    }
    return std::nullopt;
}

} // namespace

std::optional<Refusal> checkTerms(const model::Decision& decision, const model::Request& request)
{
    if (decision.kind != model::DecisionKind::Approve) {
        return std::nullopt;
    }
    // A wrong name is refused even where none was needed: the approver believed that this was another database.
    if (decision.confirm != request.target.name && (model::needsConfirmation(request) || !decision.confirm.empty())) {
        return Refusal{RefusalCause::MissingConfirmation,
                       fmt::format("confirm this {} request by typing the name of its target, {}",
                                   model::nameOf(request.statementClass), request.target.name)};
    }
    if (model::needsReason(request) && isBlank(decision.reason)) {
        return Refusal{RefusalCause::MissingReason,
                       "approving a request that violates the access rules needs a reason"};
    }
    if (decision.maxRows.value_or(0) < 0) {
        return Refusal{RefusalCause::NegativeCap, "the row cap cannot be negative"};
    }
    if (decision.maxRows && request.runsAlone) {
        return Refusal{RefusalCause::UnenforceableCap,
                       "this request cannot be rolled back, so a row cap cannot be enforced: approve it without one, "
                       "or reject it"};
    }
    return std::nullopt;
}

std::string_view nameOf(RefusalCause cause)
{
    return refusalCauseNames.at(static_cast<std::size_t>(cause));
}

std::optional<RefusalCause> refusalCauseNamed(std::string_view name)
{
    const auto* found = std::ranges::find(refusalCauseNames, name);
    if (found == refusalCauseNames.end()) {
        return std::nullopt;
    }
    return static_cast<RefusalCause>(found - refusalCauseNames.begin());
}

VerifiedReceipt::VerifiedReceipt(Contents contents)
    : m_contents(std::make_shared<const Contents>(std::move(contents)))
{
}

Verification verifyReceipt(const model::Receipt& receipt, const Expectation& expectation)
{
    const auto signer = enrolledSignerOf(receipt, expectation.approvers, expectation.now);
    if (const auto* refusal = std::get_if<Refusal>(&signer)) {
        return *refusal;
    }

    model::Decision decision;
    std::optional<RequestDocument> document;
    try {
        decision = model::decodeDecision(receipt.decision);
        document = std::visit([](const auto& given) { return RequestDocument(given); }, expectation.document);
    } catch (const model::FormatError& error) {
        return Refusal{RefusalCause::Malformed, fmt::format("the receipt cannot be read: {}", error.what())};
    }
    const auto& request = document->request();
    for (const auto& refusal : {checkSubject(decision, *document, expectation),
                                checkTime(decision, request, expectation), checkTerms(decision, request)}) {
        if (refusal) {
            return *refusal;
        }
    }
    const os::Time expires = std::min(decision.time, expectation.now) + expectation.receiptLifetime;
    return VerifiedReceipt({*document, std::move(decision), std::get<Approver>(signer), receipt, expires});
}

} // namespace countersign::signing
