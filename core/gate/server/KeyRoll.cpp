#include "server/KeyRoll.h"

#include "ledger/Reader.h"
#include "signing/SshSignature.h"

namespace countersign::server {

KeyRoll::KeyRoll(Services& services)
    : m_services(services)
{
    for (const auto& act : ledger::Reader(services.ledger.path()).acceptedActs()) {
        // The ledger alone must not be able to enrol a key.
        const model::Receipt& receipt = act.accepted.receipt;
        const auto signer = signing::signerOf(receipt.signature, receipt.decision);
        if (signer && signer->toOpenSsh() == act.accepted.publicKey) {
            m_changes.record(act.accepted);
        }
    }
}

signing::Approvers KeyRoll::enrol(signing::Approvers fromFile)
{
    m_fromFile = std::move(fromFile);
    return m_changes.appliedTo(m_fromFile);
}

std::optional<signing::Refusal> KeyRoll::objectionTo(const signing::VerifiedAct& act) const
{
    if (auto objection = m_changes.objectionTo(act, m_fromFile)) {
        return signing::Refusal{signing::RefusalCause::Inapplicable, std::move(*objection)};
    }
    return std::nullopt;
}

std::string KeyRoll::carryOut(const signing::VerifiedAct& act)
{
    m_changes.record(act.accepted());
    m_services.queue.configure(m_services.config, m_changes.appliedTo(m_fromFile));
    const auto* revocation = std::get_if<model::RevokeApprover>(&act.act().deed);
    return revocation != nullptr ? revocation->approver + " can no longer sign for this gate."
                                 : "The new key has taken the place of the old one.";
}

} // namespace countersign::server
