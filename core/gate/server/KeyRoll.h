#pragma once

#include "server/Services.h"
#include "signing/KeyChanges.h"

namespace countersign::server {

/// Who may sign: the approvers' file, under the rotations and revocations in the ledger. It belongs to the network
/// thread.
class KeyRoll {
public:
    /// Throws ledger::LedgerError.
    explicit KeyRoll(Services& services);

    /// Takes the file as it has just been read, and gives those who may sign.
    signing::Approvers enrol(signing::Approvers fromFile);

    [[nodiscard]] std::optional<signing::Refusal> objectionTo(const signing::VerifiedAct& act) const;

    /// For an act that is on disk. It cannot be refused any more, since the next start will carry it out again.
    void carryOut(const signing::VerifiedAct& act);

private:
    Services& m_services;
    signing::Approvers m_fromFile;
    signing::KeyChanges m_changes;
};

} // namespace countersign::server
