#include "oversight/ActDesk.h"

#include "ledger/Reader.h"

namespace countersign::oversight {

using signing::RefusalCause;

ActDesk::ActDesk(ledger::Ledger& ledger, std::string gate, os::Executor executor, os::Clock clock)
    : m_gate(std::move(gate))
    , m_clock(std::move(clock))
    , m_recorder(ledger, std::move(executor))
{
    const auto nonces = ledger::Reader(ledger.path()).usedNonces();
    m_usedNonces.insert(nonces.begin(), nonces.end());
}

void ActDesk::admit(const model::Receipt& receipt, const signing::Approvers& approvers, const Objection& objection,
                    Done done)
{
    const auto verification = signing::verifyAct(receipt, m_gate, approvers, m_clock());
    if (const auto* refusal = std::get_if<signing::Refusal>(&verification)) {
        refuse(receipt, *refusal, std::move(done));
        return;
    }
    const auto& act = std::get<signing::VerifiedAct>(verification);
    if (m_usedNonces.contains(act.act().nonce)) {
        refuse(receipt, {RefusalCause::Replayed, "this act has been used already"}, std::move(done));
        return;
    }
    if (auto refusal = objection ? objection(act) : std::nullopt) {
        refuse(receipt, std::move(*refusal), std::move(done));
        return;
    }
    m_usedNonces.insert(act.act().nonce);
    m_recorder.append(ledger::ActAccepted{act.act().nonce, act.accepted()},
                      [act, done = std::move(done)](const ledger::Failure& failure) {
                          if (failure) {
                              done(signing::Refusal{RefusalCause::NotRecorded,
                                                    "The gate cannot record it, so nothing was done: " + *failure});
                          } else {
                              done(act);
                          }
                      });
}

void ActDesk::refuse(const model::Receipt& receipt, signing::Refusal refusal, Done done)
{
    ledger::ActRefused event{receipt, std::string(signing::nameOf(refusal.cause)), refusal.message};
    m_recorder.append(std::move(event), [refusal = std::move(refusal), done = std::move(done)](const ledger::Failure&) {
        done(refusal);
    });
}

} // namespace countersign::oversight
