#include "ledger/ReceiptAudit.h"

#include "model/Encoding.h"
#include "signing/Digest.h"
#include "signing/SshSignature.h"

#include <algorithm>

namespace countersign::ledger {

std::optional<std::string> ReceiptAudit::check(const Event& event)
{
    if (const auto* loaded = std::get_if<ConfigurationLoaded>(&event)) {
        m_approvers = loaded->approvers;
    } else if (const auto* reviewed = std::get_if<RequestReviewed>(&event)) {
        if (!m_reviewed.emplace(reviewed->request, Reviewed{signing::sha256Hex(reviewed->document)}).second) {
            return "gives a request other bytes after its review had ended";
        }
    } else if (const auto* accepted = std::get_if<DecisionAccepted>(&event)) {
        return checkReceipt(*accepted);
    } else if (const auto* started = std::get_if<RunStarted>(&event)) {
        const auto request = m_reviewed.extract(started->request);
        if (!request || !request.mapped().isApproved) {
            return "starts a run for which there is no unused approval";
        }
    } else if (const auto* closed = std::get_if<RequestClosed>(&event)) {
        m_reviewed.erase(closed->request);
    }
    return std::nullopt;
}

std::optional<std::string> ReceiptAudit::checkReceipt(const DecisionAccepted& event)
{
    const auto& [approver, publicKey, receipt] = event.accepted;
    const auto signer = signing::signerOf(receipt.signature, receipt.decision);
    if (!signer || signer->toOpenSsh() != publicKey) {
        return "holds a receipt whose signature is not valid";
    }
    if (std::ranges::count(m_approvers, EnrolledApprover{approver, publicKey}) == 0) {
        return "holds a receipt from a key that was not enrolled under that name";
    }
    const auto decision = model::decodeDecision(receipt.decision);
    const auto request = m_reviewed.find(event.request);
    if (request == m_reviewed.end() || decision.request != event.request ||
        decision.requestSha256 != request->second.sha256) {
        return "holds a receipt that was not signed for the stored request";
    }
    if ((decision.kind == model::DecisionKind::Reject) != (event.state == model::RequestState::Rejected)) {
        return "records the opposite of what its receipt decides";
    }
    request->second.isApproved = event.state == model::RequestState::Approved;
    ++m_receipts;
    return std::nullopt;
}

} // namespace countersign::ledger
