#include "server/AccessService.h"

#include "access/Check.h"
#include "access/draft/Draft.h"
#include "server/Freezing.h"
#include "server/RulesSaving.h"

#include <fmt/core.h>

namespace countersign::server {
namespace {

signing::Refusal inapplicable(std::string why)
{
    return {signing::RefusalCause::Inapplicable, std::move(why)};
}

std::string noSuchTarget(const std::string& name)
{
    return fmt::format("This gate has no target named {}.", name);
}

control::ReplyBody draftRulesOf(const Target& target, const std::filesystem::path& /*rules*/)
{
    control::RulesDraft draft;
    target.connections->read([&](postgres::Backend& backend) { draft.text = access::draftRules(backend); });
    return draft;
}

} // namespace

AccessService::AccessService(Services& services, Lookout& lookout)
    : m_services(services)
    , m_lookout(lookout)
    , m_desk(services.ledger, services.key.fingerprint(), services.networkThread)
{
}

bool AccessService::serve(const control::CallBody& call, const Answered& answer)
{
    if (const auto* act = std::get_if<control::Perform>(&call)) {
        perform(act->receipt, answer);
    } else if (const auto* check = std::get_if<control::CheckTarget>(&call)) {
        const auto checkRules = [stop = m_services.stopping](const Target& target, const std::filesystem::path& rules) {
            const auto claim = target.rightOfWay->claim();
            return access::checkTarget(review::rulesAt(rules), *target.twin, stop);
        };
        inquire(check->target, checkRules, answer);
    } else if (const auto* draft = std::get_if<control::DraftRules>(&call)) {
        inquire(draft->target, draftRulesOf, answer);
    } else {
        return false;
    }
    return true;
}

std::vector<control::TargetInfo> AccessService::targets() const
{
    std::vector<control::TargetInfo> known;
    known.reserve(m_services.config.targets.size());
    for (const auto& [name, target] : m_services.config.targets) {
        known.push_back({name, target.environment, target.accessRules.has_value()});
    }
    return known;
}

void AccessService::inquire(const std::string& target, Inquiry inquiry, const Answered& answer)
{
    const auto found = m_services.targets.find(target);
    if (found == m_services.targets.end()) {
        answer(control::Failure{control::Failure::Cause::NotFound, noSuchTarget(target)});
        return;
    }
    m_inquiring.post([ask = std::move(inquiry), answer, asked = found->second,
                      rules = m_services.config.targets.at(target).accessRules.value_or("")] {
        try {
            answer(ask(asked, rules));
        } catch (const std::exception& error) {
            answer(control::Failure{control::Failure::Cause::Internal, error.what()});
        }
    });
}

void AccessService::perform(const model::Receipt& receipt, const Answered& answer)
{
    const auto admitted = [this, answer](const signing::ActVerification& verification) {
        if (const auto* act = std::get_if<signing::VerifiedAct>(&verification)) {
            carryOut(*act, answer);
        } else {
            answer(std::get<signing::Refusal>(verification));
        }
    };
    m_desk.admit(
        receipt, m_services.queue.approvers(), [this](const auto& act) { return objectionTo(act); }, admitted);
}

std::optional<signing::Refusal> AccessService::objectionTo(const signing::VerifiedAct& act) const
{
    if (isAboutFreezing(act)) {
        return objectionToFreezing(m_services.queue, act);
    }
    if (signing::KeyChanges::concerns(act.act().deed)) {
        return m_keyRoll.objectionTo(act);
    }
    if (const auto* dismissal = std::get_if<model::DismissGap>(&act.act().deed)) {
        return m_services.gaps.isOpen(dismissal->gap) ? std::nullopt
                                                      : std::optional(inapplicable("No gap with that id is open."));
    }
    const auto& deed = std::get<model::SaveRules>(act.act().deed);
    const auto target = m_services.config.targets.find(deed.target);
    if (target == m_services.config.targets.end()) {
        return inapplicable(noSuchTarget(deed.target));
    }
    if (!target->second.accessRules) {
        return inapplicable(fmt::format("Target {0} names no file to save rules in. Add access_rules = \"access.toml\" "
                                        "to [targets.{0}] in the gate's configuration, and reload the gate.",
                                        deed.target));
    }
    if (const auto record = m_services.queue.record(deed.request); record && record->summary.target != deed.target) {
        return inapplicable(fmt::format("Request {} is not for target {}.", deed.request, deed.target));
    }
    return std::nullopt;
}

void AccessService::carryOut(const signing::VerifiedAct& act, const Answered& answer)
{
    if (isAboutFreezing(act)) {
        answer(carryOutFreezing(m_services.queue, act));
        return;
    }
    if (signing::KeyChanges::concerns(act.act().deed)) {
        answer(control::Performed{act.approver(), m_keyRoll.carryOut(act)});
        return;
    }
    // A reload or another act may have come while this one was being recorded.
    if (const auto refusal = objectionTo(act)) {
        refuse(act, *refusal, answer);
        return;
    }
    const auto* deed = std::get_if<model::SaveRules>(&act.act().deed);
    if (deed == nullptr) {
        m_services.gaps.dismiss(act);
        answer(control::Performed{act.approver(), "The gap was dismissed."});
        return;
    }
    m_saving.post([this, act, answer, file = m_services.config.targets.at(deed->target).accessRules.value_or(""),
                   reviewed = m_lookout.earlierRules(deed->target, deed->rulesSha256)] {
        m_services.networkThread(
            [this, act, answer, result = saveRules(file, std::get<model::SaveRules>(act.act().deed), reviewed)] {
                if (const auto* saved = std::get_if<access::RulesFile>(&result)) {
                    finishSaving(act, *saved, answer);
                } else {
                    refuseSaving(act, std::get<signing::Refusal>(result), answer);
                }
            });
    });
}

void AccessService::finishSaving(const signing::VerifiedAct& act, const access::RulesFile& saved,
                                 const Answered& answer)
{
    const auto& deed = std::get<model::SaveRules>(act.act().deed);
    m_lookout.noteRules(deed.target, saved, act.approver());
    auto message = fmt::format("The rules were saved in {}.", saved.name);
    if (const auto successor = reviewAgain(deed.request)) {
        m_services.ruleSavers[*successor].insert(act.approver());
        message += fmt::format(" The change is being reviewed again as request {}.", *successor);
    } else if (!deed.request.empty()) {
        message += fmt::format(" Request {} is no longer pending, so it is not reviewed again.", deed.request);
    }
    answer(control::Performed{act.approver(), std::move(message)});
}

void AccessService::refuseSaving(const signing::VerifiedAct& act, signing::Refusal refusal, const Answered& answer)
{
    // A request's offers are part of its bytes, so only a new review can bring ones that fit.
    if (refusal.cause == signing::RefusalCause::Stale) {
        const auto successor = reviewAgain(std::get<model::SaveRules>(act.act().deed).request);
        refusal.message += successor ? fmt::format(" The change is being reviewed again as request {}.", *successor)
                                     : " Add them to the file yourself, or check the target again.";
    }
    refuse(act, refusal, answer);
}

std::optional<model::RequestId> AccessService::reviewAgain(const model::RequestId& id)
{
    auto& savers = m_services.ruleSavers;
    std::erase_if(savers, [this](const auto& entry) { return !m_services.queue.record(entry.first); });
    auto successor = m_services.queue.supersede(id);
    if (const auto earlier = savers.find(id); successor && earlier != savers.end()) {
        savers.emplace(*successor, earlier->second);
    }
    return successor;
}

void AccessService::refuse(const signing::VerifiedAct& act, const signing::Refusal& refusal, const Answered& answer)
{
    m_desk.refuse(act.receipt(), refusal, [refusal, answer](const auto&) { answer(refusal); });
}

} // namespace countersign::server
