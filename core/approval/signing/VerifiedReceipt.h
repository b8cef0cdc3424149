#pragma once

#include "model/RequestRecord.h"
#include "signing/Approvers.h"
#include "signing/RequestDocument.h"

#include <memory>
#include <variant>

namespace countersign::signing {

enum class RefusalCause {
    Forged,
    Unenrolled,
    Malformed,
    OtherGate,
    OtherRequest,
    HashMismatch,
    Expired,
    FutureDated,
    MissingConfirmation,
    MissingReason,
    NegativeCap,
    UnenforceableCap,
    /// The verifier gives none of those below: they depend on what the queue knows.
    UnknownRequest,
    NotPending,
    Replayed,
    /// What an act was made for has changed since the approver saw it.
    Stale,
    /// An act cannot be carried out: what it names does not exist, or its rules have a mistake.
    Inapplicable,
    NotRecorded
};

/// Such as `hash_mismatch`.
std::string_view nameOf(RefusalCause cause);
std::optional<RefusalCause> refusalCauseNamed(std::string_view name);

struct Refusal {
    RefusalCause cause = RefusalCause::Forged;
    /// For the person who sent the receipt.
    std::string message;

    bool operator==(const Refusal&) const = default;
};

/// What a receipt is checked against.
struct Expectation {
    /// The request's exact bytes. If they have been read already, their size adds nothing to the work.
    std::variant<std::string_view, RequestDocument> document;
    /// This gate's fingerprint.
    std::string_view gate;
    const Approvers& approvers;
    os::Time now;
    std::chrono::seconds receiptLifetime;
};

/// Whether an approval's confirmation, reason and cap suit the request.
std::optional<Refusal> checkTerms(const model::Decision& decision, const model::Request& request);

class VerifiedReceipt;
using Verification = std::variant<VerifiedReceipt, Refusal>;

/// A pure function, so making sure that a receipt is used only once is the caller's job.
Verification verifyReceipt(const model::Receipt& receipt, const Expectation& expectation);

/// Proof that an enrolled approver decided exactly this request. Only `verifyReceipt` makes one. The decision may be
/// a rejection. Cheap to copy.
class VerifiedReceipt {
public:
    const model::Request& request() const { return m_contents->document.request(); }
    const model::Decision& decision() const { return m_contents->decision; }
    const std::string& approver() const { return m_contents->approver.name; }
    const PublicKey& publicKey() const { return m_contents->approver.key; }
    const model::Receipt& receipt() const { return m_contents->receipt; }

    /// The first moment at which it may no longer be used.
    os::Time expires() const { return m_contents->expires; }

    bool approves() const { return decision().kind == model::DecisionKind::Approve; }
    model::AcceptedReceipt accepted() const { return {approver(), publicKey().toOpenSsh(), receipt()}; }

private:
    struct Contents {
        RequestDocument document;
        model::Decision decision;
        Approver approver;
        model::Receipt receipt;
        os::Time expires;
    };

    friend Verification verifyReceipt(const model::Receipt& receipt, const Expectation& expectation);
    explicit VerifiedReceipt(Contents contents);

    std::shared_ptr<const Contents> m_contents;
};

} // namespace countersign::signing
