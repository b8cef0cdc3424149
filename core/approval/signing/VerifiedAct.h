#pragma once

#include "model/Act.h"
#include "signing/Decide.h"
#include "signing/VerifiedReceipt.h"

namespace countersign::signing {

/// An act is sent as soon as it is signed, so this need only cover typing a passphrase.
inline constexpr std::chrono::minutes actLifetime{15};

/// A signed act with a fresh nonce, for the gate with that fingerprint. Throws Error.
model::Receipt makeAct(std::string gate, model::Deed deed, std::string reason, os::Time now, const Signer& signer);

class VerifiedAct;
using ActVerification = std::variant<VerifiedAct, Refusal>;

/// A pure function, so making sure that an act is used only once is the caller's job. A dismissal needs a reason.
ActVerification verifyAct(const model::Receipt& receipt, std::string_view gate, const Approvers& approvers,
                          os::Time now);

/// Proof that an enrolled approver has just signed this act for this gate. Only `verifyAct` makes one. Cheap to copy.
class VerifiedAct {
public:
    [[nodiscard]] const model::Act& act() const { return m_contents->act; }
    [[nodiscard]] const std::string& approver() const { return m_contents->accepted.approver; }
    [[nodiscard]] const model::Receipt& receipt() const { return m_contents->accepted.receipt; }
    [[nodiscard]] const model::AcceptedReceipt& accepted() const { return m_contents->accepted; }

private:
    struct Contents {
        model::Act act;
        model::AcceptedReceipt accepted;
    };

    friend ActVerification verifyAct(const model::Receipt& receipt, std::string_view gate, const Approvers& approvers,
                                     os::Time now);
    explicit VerifiedAct(Contents contents);

    std::shared_ptr<const Contents> m_contents;
};

} // namespace countersign::signing
