#include "server/KeyRoll.h"

#include "ledger/StoredActs.h"

namespace countersign::server {

KeyRoll::KeyRoll(Services& services)
    : m_services(services)
{
    for (const auto& stored : ledger::storedActs(services.ledger.path())) {
        // The ledger alone must not be able to enrol a key, nor damage to it bring a revoked one back.
        if (stored.isVerified || std::holds_alternative<model::RevokeApprover>(stored.act.deed)) {
            m_changes.record(stored.accepted);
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

void KeyRoll::carryOut(const signing::VerifiedAct& act)
{
    m_changes.record(act.accepted());
    m_services.queue.enrol(m_changes.appliedTo(m_fromFile));
}

} // namespace countersign::server
