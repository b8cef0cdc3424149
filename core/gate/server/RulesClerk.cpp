#include "server/RulesClerk.h"

#include "config/Lookups.h"
#include "server/RulesSaving.h"

#include <fmt/core.h>

namespace countersign::server {
namespace {

signing::Refusal inapplicable(std::string why)
{
    return {signing::RefusalCause::Inapplicable, std::move(why)};
}

} // namespace

RulesClerk::RulesClerk(Services& services, Lookout& lookout)
    : m_services(services)
    , m_lookout(lookout)
{
}

std::optional<signing::Refusal> RulesClerk::objectionTo(const model::SaveRules& deed) const
{
    const auto target = m_services.config.targets.find(deed.target);
    if (target == m_services.config.targets.end()) {
        return inapplicable(fmt::format("This gate has no target named {}.", deed.target));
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

void RulesClerk::save(const model::SaveRules& deed, const std::string& approver,
                      const std::function<void(Result)>& done)
{
    // A reload may have come while the act was being recorded.
    if (auto refusal = objectionTo(deed)) {
        done(std::move(*refusal));
        return;
    }
    m_saving.post([this, deed, approver, done, file = config::rulesFileOf(m_services.config, deed.target),
                   reviewed = m_lookout.earlierRules(deed.target, deed.rulesSha256)] {
        m_services.networkThread([this, deed, approver, done, result = saveRules(file, deed, reviewed)] {
            if (const auto* saved = std::get_if<access::RulesFile>(&result)) {
                done(finishSaving(deed, approver, *saved));
            } else {
                done(refuseSaving(deed, std::get<signing::Refusal>(result)));
            }
        });
    });
}

std::string RulesClerk::finishSaving(const model::SaveRules& deed, const std::string& approver,
                                     const access::RulesFile& saved)
{
    m_lookout.noteRules(deed.target, saved, approver);
    auto message = fmt::format("The rules were saved in {}.", saved.name);
    if (const auto successor = reviewAgain(deed.request)) {
        m_services.ruleSavers[*successor].insert(approver);
        message += fmt::format(" The change is being reviewed again as request {}.", *successor);
    } else if (!deed.request.empty()) {
        message += fmt::format(" Request {} is no longer pending, so it is not reviewed again.", deed.request);
    }
    return message;
}

signing::Refusal RulesClerk::refuseSaving(const model::SaveRules& deed, signing::Refusal refusal)
{
    // A request's offers are part of its bytes, so only a new review can bring ones that fit.
    if (refusal.cause == signing::RefusalCause::Stale) {
        const auto successor = reviewAgain(deed.request);
        refusal.message += successor ? fmt::format(" The change is being reviewed again as request {}.", *successor)
                                     : " Add them to the file yourself, or check the target again.";
    }
    return refusal;
}

std::optional<model::RequestId> RulesClerk::reviewAgain(const model::RequestId& id)
{
    auto& savers = m_services.ruleSavers;
    std::erase_if(savers, [this](const auto& entry) { return !m_services.queue.record(entry.first); });
    auto successor = m_services.queue.supersede(id);
    if (const auto earlier = savers.find(id); successor && earlier != savers.end()) {
        savers.emplace(*successor, earlier->second);
    }
    return successor;
}

} // namespace countersign::server
