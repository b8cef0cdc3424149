#pragma once

#include "queue/Recorder.h"
#include "signing/VerifiedAct.h"

#include <set>

namespace countersign::oversight {

/// Where signed acts come in. It lets each through once, also across restarts, and only once it is on disk. It
/// belongs to the thread that the executor stands for.
class ActDesk {
public:
    /// Why a verified act cannot be carried out, if that can be told at once.
    using Objection = std::function<std::optional<signing::Refusal>(const signing::VerifiedAct&)>;
    using Done = std::function<void(const signing::ActVerification&)>;

    /// `gate` is the fingerprint of the gate's key. Throws ledger::LedgerError.
    ActDesk(ledger::Ledger& ledger, std::string gate, os::Executor executor, os::Clock clock = os::now);

    /// Every attempt is recorded before `done` is called. An act that `done` gets is to be carried out.
    void admit(const model::Receipt& receipt, const signing::Approvers& approvers, const Objection& objection,
               Done done);

    /// Records a refusal, also of an act that was admitted and then could not be carried out.
    void refuse(const model::Receipt& receipt, signing::Refusal refusal, Done done);

private:
    std::string m_gate;
    os::Clock m_clock;
    std::set<std::string> m_usedNonces;
    queue::Recorder m_recorder;
};

} // namespace countersign::oversight
