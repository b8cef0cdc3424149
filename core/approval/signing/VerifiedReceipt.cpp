#include "signing/VerifiedReceipt.h"

#include "model/ApprovalRules.h"
#include "model/Encoding.h"
#include "model/Names.h"
#include "model/Timestamp.h"
#include "signing/Digest.h"
#include "signing/SshSignature.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace countersign::signing {
namespace {

/// In the order of the enumerators.
constexpr auto refusalCauseNames = std::to_array<std::string_view>(
    {"forged", "unenrolled", "malformed", "other_gate", "other_request", "hash_mismatch", "expired", "future_dated",
     "missing_confirmation", "missing_reason", "negative_cap", "unenforceable_cap", "unknown_request", "not_pending",
     "replayed", "not_recorded"});
static_assert(refusalCauseNames.size() == static_cast<std::size_t>(RefusalCause::NotRecorded) + 1);

/// The approver may be on another machine, with the socket forwarded.
constexpr std::chrono::seconds clockTolerance{60};

Refusal unenrolledRefusal(const PublicKey& key, const Approvers& approvers)
{
    const auto holder = std::ranges::find(approvers, key, &Approver::key);
    return {RefusalCause::Unenrolled,
            holder == approvers.end()
                ? fmt::format("the key {} is not enrolled with this gate", key.fingerprint())
                : fmt::format("the key {} of {} is outside its period of validity", key.fingerprint(), holder->name)};
}

std::optional<Refusal> checkSubject(const model::Decision& decision, const model::Request& request,
                                    const Expectation& expectation)
{
    if (decision.gate != expectation.gate || request.gate != expectation.gate) {
        return Refusal{RefusalCause::OtherGate, "the decision was made for another gate"};
    }
    if (decision.request != request.id) {
        return Refusal{RefusalCause::OtherRequest, "the decision was made for another request than " + request.id};
    }
    if (decision.requestSha256 != sha256Hex(expectation.document)) {
        return Refusal{RefusalCause::HashMismatch, "the request that was signed differs from the one the gate holds"};
    }
    return std::nullopt;
}

std::optional<Refusal> checkTime(const model::Decision& decision, const model::Request& request,
                                 const Expectation& expectation)
{
    if (decision.time > expectation.now + clockTolerance) {
        return Refusal{RefusalCause::FutureDated,
                       fmt::format("the decision is dated {}, but the gate's clock reads {}",
                                   model::formatTime(decision.time), model::formatTime(expectation.now))};
    }
    if (const os::Time end = decision.time + expectation.receiptLifetime; expectation.now >= end) {
        return Refusal{RefusalCause::Expired, "the receipt expired at " + model::formatTime(end)};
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
    if (model::needsReason(request) && decision.reason.find_first_not_of(" \t\r\n") == std::string::npos) {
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
    // The signature comes first, so that no stranger's bytes are ever parsed.
    const auto key = signerOf(receipt.signature, receipt.decision);
    if (!key) {
        return Refusal{RefusalCause::Forged, "the signature is not a valid Ed25519 signature of this decision"};
    }
    const auto approver = std::ranges::find_if(expectation.approvers, [&](const Approver& candidate) {
        return candidate.key == *key && candidate.isValidAt(expectation.now);
    });
    if (approver == expectation.approvers.end()) {
        return unenrolledRefusal(*key, expectation.approvers);
    }

    model::Decision decision;
    model::Request request;
    try {
        decision = model::decodeDecision(receipt.decision);
        request = model::decodeRequest(expectation.document);
    } catch (const model::FormatError& error) {
        return Refusal{RefusalCause::Malformed, fmt::format("the receipt cannot be read: {}", error.what())};
    }
    for (const auto& refusal : {checkSubject(decision, request, expectation), checkTime(decision, request, expectation),
                                checkTerms(decision, request)}) {
        if (refusal) {
            return *refusal;
        }
    }
    const os::Time expires = std::min(decision.time, expectation.now) + expectation.receiptLifetime;
    return VerifiedReceipt({std::move(request), std::move(decision), *approver, receipt, expires});
}

} // namespace countersign::signing
