#pragma once

#include "control/Messages.h"
#include "oversight/ActDesk.h"
#include "server/KeyRoll.h"
#include "server/RulesClerk.h"

#include <deque>

namespace countersign::server {

/// Carries out signed acts. Each is judged only once the one before it has taken effect, or two approvers could revoke
/// each other. It belongs to the network thread, and must outlast that thread's loop.
class ActService {
public:
    /// It is called once, on the network thread.
    using Answered = std::function<void(control::ReplyBody)>;

    /// Throws ledger::LedgerError.
    ActService(Services& services, KeyRoll& keyRoll, Lookout& lookout);

    void perform(const model::Receipt& receipt, const Answered& answer);

private:
    /// What to tell the signer, or why nothing was done after all.
    using Result = std::variant<std::string, signing::Refusal>;

    void admitNext();
    [[nodiscard]] std::optional<signing::Refusal> objectionTo(const signing::VerifiedAct& act) const;
    void carryOut(const signing::VerifiedAct& act, const std::function<void(Result)>& done);
    void conclude(const signing::VerifiedAct& act, Result result, const Answered& answer);

    Services& m_services;
    KeyRoll& m_keyRoll;
    oversight::ActDesk m_desk;
    RulesClerk m_rules;
    bool m_isAdmitting = false;
    /// Oldest first, and at most one for each control connection.
    std::deque<std::pair<model::Receipt, Answered>> m_waiting;
};

} // namespace countersign::server
