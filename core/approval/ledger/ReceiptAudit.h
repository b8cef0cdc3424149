#pragma once

#include "ledger/Event.h"

#include <map>
#include <set>
#include <tuple>

namespace countersign::ledger {

/// Follows a ledger's events in order, and checks what a rewritten chain could not fake: that each receipt was signed
/// for its request's exact bytes by an approver enrolled at the time, and that nothing ran with fewer approvers
/// than its target needed. Acts are receipts too, and each counts once.
class ReceiptAudit {
public:
    /// What is wrong with the event, to follow the words "entry N"; absent if it is sound.
    std::optional<std::string> check(const Event& event);

    [[nodiscard]] std::int64_t receipts() const { return m_receipts; }
    /// The fingerprint of the gate that started last.
    [[nodiscard]] const std::optional<std::string>& gate() const { return m_gate; }

private:
    struct Reviewed {
        std::string document;
        /// As the signed document names it; empty until there is a receipt.
        std::string target;
        std::vector<EnrolledApprover> signers;
        bool isApproved = false;
    };

    std::optional<std::string> checkReceipt(const DecisionAccepted& event);
    std::optional<std::string> checkAct(const ActAccepted& event);
    std::optional<std::string> checkClosure(const GapClosed& event);
    [[nodiscard]] std::optional<std::string> checkSigner(const model::AcceptedReceipt& accepted) const;
    std::optional<std::string> checkRun(const RunStarted& event);
    [[nodiscard]] bool isEnrolled(const EnrolledApprover& approver) const;

    /// Absent until a gate has started.
    std::optional<std::string> m_gate;
    ConfigurationLoaded m_configuration;
    /// Only the requests that have neither run nor ended.
    std::map<model::RequestId, Reviewed> m_reviewed;
    std::set<std::string> m_nonces;
    /// Each gap whose dismissal is signed and not yet recorded, with who signed.
    std::set<std::pair<std::string, std::string>> m_dismissals;
    /// The same for each question, with the answer last.
    std::set<std::tuple<std::string, std::string, std::string>> m_answers;
    std::int64_t m_receipts = 0;
};

} // namespace countersign::ledger
