#include "server/ActService.h"

#include "server/Freezing.h"

namespace countersign::server {
namespace {

template <typename... Cases>
struct DeedVisitor : Cases... {
    using Cases::operator()...;
};

template <typename... Cases>
DeedVisitor(Cases...) -> DeedVisitor<Cases...>;

std::optional<signing::Refusal> objectionToDismissal(const oversight::GapRegister& gaps, const model::DismissGap& deed)
{
    if (gaps.isOpen(deed.gap)) {
        return std::nullopt;
    }
    return signing::Refusal{signing::RefusalCause::Inapplicable, "No gap with that id is open."};
}

std::optional<signing::Refusal> objectionToAnswer(const oversight::GapRegister& gaps, const model::AnswerQuestion& deed)
{
    if (gaps.isOpenQuestion(deed.gap)) {
        return std::nullopt;
    }
    return signing::Refusal{signing::RefusalCause::Inapplicable, "No question with that id is open."};
}

} // namespace

ActService::ActService(Services& services, KeyRoll& keyRoll, Lookout& lookout)
    : m_services(services)
    , m_keyRoll(keyRoll)
    , m_desk(services.ledger, services.key.fingerprint(), services.networkThread)
    , m_rules(services, lookout)
{
}

void ActService::perform(const model::Receipt& receipt, const Answered& answer)
{
    m_waiting.emplace_back(receipt, answer);
    admitNext();
}

void ActService::admitNext()
{
    if (m_isAdmitting || m_waiting.empty()) {
        return;
    }
    const auto next = std::move(m_waiting.front());
    m_waiting.pop_front();
    const auto recorded = [this, answer = next.second](const signing::ActVerification& verification) {
        if (const auto* act = std::get_if<signing::VerifiedAct>(&verification)) {
            carryOut(*act, [this, done = *act, answer](Result result) { conclude(done, std::move(result), answer); });
        } else {
            answer(std::get<signing::Refusal>(verification));
        }
        m_isAdmitting = false;
        admitNext();
    };
    m_desk.admit(next.first, m_services.queue.approvers(), std::bind_front(&ActService::objectionTo, this), recorded);
    m_isAdmitting = true;
}

std::optional<signing::Refusal> ActService::objectionTo(const signing::VerifiedAct& act) const
{
    const DeedVisitor objection{
        [&](const model::SaveRules& deed) { return m_rules.objectionTo(deed); },
        [&](const model::DismissGap& deed) { return objectionToDismissal(m_services.gaps, deed); },
        [&](const model::AnswerQuestion& deed) { return objectionToAnswer(m_services.gaps, deed); },
        [&](const model::Freeze& deed) { return objectionToFreezing(m_services.queue, deed); },
        [&](const model::Unfreeze& deed) { return objectionToLifting(m_services.queue, deed); },
        [&](const model::RotateKey&) { return m_keyRoll.objectionTo(act); },
        [&](const model::RevokeApprover&) { return m_keyRoll.objectionTo(act); },
    };
    return std::visit(objection, act.act().deed);
}

void ActService::carryOut(const signing::VerifiedAct& act, const std::function<void(Result)>& done)
{
    const DeedVisitor performance{
        [&](const model::SaveRules& deed) { m_rules.save(deed, act.approver(), done); },
        [&](const model::DismissGap& deed) {
            // The gap may have closed while the act was being recorded.
            if (auto refusal = objectionToDismissal(m_services.gaps, deed)) {
                done(std::move(*refusal));
                return;
            }
            m_services.gaps.dismiss(act);
            done("The gap was dismissed.");
        },
        [&](const model::AnswerQuestion& deed) {
            if (auto refusal = objectionToAnswer(m_services.gaps, deed)) {
                done(std::move(*refusal));
                return;
            }
            m_services.gaps.answer(act);
            done("The question was answered.");
        },
        [&](const model::Freeze& deed) { done(carryOutFreezing(m_services.queue, act, deed)); },
        [&](const model::Unfreeze& deed) { done(carryOutLifting(m_services.queue, act, deed)); },
        [&](const model::RotateKey&) {
            m_keyRoll.carryOut(act);
            done("The new key has taken the place of the old one.");
        },
        [&](const model::RevokeApprover& deed) {
            m_keyRoll.carryOut(act);
            done(deed.approver + " can no longer sign for this gate.");
        },
    };
    std::visit(performance, act.act().deed);
}

void ActService::conclude(const signing::VerifiedAct& act, Result result, const Answered& answer)
{
    if (const auto* refusal = std::get_if<signing::Refusal>(&result)) {
        m_desk.refuse(act.receipt(), *refusal, [why = *refusal, answer](const auto&) { answer(why); });
    } else {
        answer(control::Performed{act.approver(), std::get<std::string>(std::move(result))});
    }
}

} // namespace countersign::server
