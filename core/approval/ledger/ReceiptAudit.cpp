#include "ledger/ReceiptAudit.h"

#include "model/Act.h"
#include "model/Encoding.h"
#include "signing/Digest.h"
#include "signing/SshSignature.h"
#include "signing/VerifiedReceipt.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace countersign::ledger {

std::optional<std::string> ReceiptAudit::check(const Event& event)
{
    if (const auto* gate = std::get_if<GateStarted>(&event)) {
        m_gate = gate->gate;
    } else if (const auto* loaded = std::get_if<ConfigurationLoaded>(&event)) {
        m_configuration = *loaded;
    } else if (const auto* reviewed = std::get_if<RequestReviewed>(&event)) {
        if (!m_reviewed.emplace(reviewed->request, Reviewed{.document = reviewed->document}).second) {
            return "gives a request other bytes after its review had ended";
        }
    } else if (const auto* accepted = std::get_if<DecisionAccepted>(&event)) {
        return checkReceipt(*accepted);
    } else if (const auto* started = std::get_if<RunStarted>(&event)) {
        return checkRun(*started);
    } else if (const auto* closed = std::get_if<RequestClosed>(&event)) {
        m_reviewed.erase(closed->request);
    } else if (const auto* act = std::get_if<ActAccepted>(&event)) {
        return checkAct(*act);
    } else if (const auto* gap = std::get_if<GapClosed>(&event)) {
        return checkClosure(*gap);
    }
    return std::nullopt;
}

std::optional<std::string> ReceiptAudit::checkSigner(const model::AcceptedReceipt& accepted) const
{
    const auto& [approver, publicKey, receipt] = accepted;
    const auto signer = signing::signerOf(receipt.signature, receipt.decision);
    if (!signer || signer->toOpenSsh() != publicKey) {
        return "holds a receipt whose signature is not valid";
    }
    if (!isEnrolled({approver, publicKey})) {
        return "holds a receipt from a key that was not enrolled under that name";
    }
    return std::nullopt;
}

std::optional<std::string> ReceiptAudit::checkAct(const ActAccepted& event)
{
    if (auto fault = checkSigner(event.accepted)) {
        return fault;
    }
    const auto act = model::decodeAct(event.accepted.receipt.decision);
    if (m_gate && act.gate != *m_gate) {
        return "holds an act that was made for another gate";
    }
    if (act.nonce != event.nonce || !m_nonces.insert(act.nonce).second) {
        return "holds an act that was used before, or under another nonce";
    }
    if (const auto* dismissal = std::get_if<model::DismissGap>(&act.deed)) {
        m_dismissals.emplace(dismissal->gap, event.accepted.approver);
    } else if (const auto* answering = std::get_if<model::AnswerQuestion>(&act.deed)) {
        m_answers.emplace(answering->gap, event.accepted.approver, answering->answer);
    }
    ++m_receipts;
    return std::nullopt;
}

std::optional<std::string> ReceiptAudit::checkClosure(const GapClosed& event)
{
    if (event.why == model::GapClosure::Dismissed && m_dismissals.erase({event.id, event.approver}) == 0) {
        return "dismisses a gap without a signed act";
    }
    if (event.why == model::GapClosure::Answered && m_answers.erase({event.id, event.approver, event.reason}) == 0) {
        return "gives a question an answer that no one signed";
    }
    return std::nullopt;
}

std::optional<std::string> ReceiptAudit::checkReceipt(const DecisionAccepted& event)
{
    if (auto fault = checkSigner(event.accepted)) {
        return fault;
    }
    const auto& [approver, publicKey, receipt] = event.accepted;
    const auto decision = model::decodeDecision(receipt.decision);
    const auto request = m_reviewed.find(event.request);
    if (request == m_reviewed.end() || decision.request != event.request ||
        decision.requestSha256 != signing::sha256Hex(request->second.document)) {
        return "holds a receipt that was not signed for the stored request";
    }
    if ((decision.kind == model::DecisionKind::Reject) != (event.state == model::RequestState::Rejected)) {
        return "records the opposite of what its receipt decides";
    }
    Reviewed& reviewed = request->second;
    const auto signedRequest = model::decodeRequest(reviewed.document);
    if (decision.gate != signedRequest.gate || (m_gate && decision.gate != *m_gate)) {
        return "holds a receipt that was made for another gate";
    }
    if (const auto refusal = signing::checkTerms(decision, signedRequest)) {
        return fmt::format("holds a receipt that the gate must refuse ({})", signing::nameOf(refusal->cause));
    }
    reviewed.target = signedRequest.target.name;
    reviewed.isApproved = event.state == model::RequestState::Approved;
    if (decision.kind == model::DecisionKind::Approve) {
        reviewed.signers.push_back({approver, publicKey});
    }
    ++m_receipts;
    return std::nullopt;
}

std::optional<std::string> ReceiptAudit::checkRun(const RunStarted& event)
{
    const auto request = m_reviewed.extract(event.request);
    if (!request || !request.mapped().isApproved) {
        return "starts a run for which there is no unused approval";
    }
    const auto target = std::ranges::find(m_configuration.targets, request.mapped().target, &ConfiguredTarget::name);
    if (target == m_configuration.targets.end()) {
        return "starts a run on a target that was not configured";
    }
    std::set<std::string> names;
    std::set<std::string> keys;
    for (const EnrolledApprover& signer : request.mapped().signers) {
        if (isEnrolled(signer)) {
            names.insert(signer.name);
            keys.insert(signer.publicKey);
        }
    }
    if (const auto approvers = std::min(names.size(), keys.size()); approvers < target->approvals) {
        return fmt::format("starts a run with {} of the {} approvals that its target needed", approvers,
                           target->approvals);
    }
    return std::nullopt;
}

bool ReceiptAudit::isEnrolled(const EnrolledApprover& approver) const
{
    return std::ranges::count(m_configuration.approvers, approver) > 0;
}

} // namespace countersign::ledger
